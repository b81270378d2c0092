package dev.sparrow.store.internal;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Keeps a log to about twice the records that are still needed, by moving those of its emptiest extents to its end. */
final class Cleaner {
    /** For each extent that has been filled. It bounds how long a batch can be held up. */
    private static final int MOST_CLEANED = 3;

    private final Log log;
    private final RowIndex index;
    private final Lookups lookups;
    private final Lifetimes lifetimes;
    private final StripeLayout layout;
    private final Workspace space;
    private final int room;

    /** The end of the log up to which it has done its work. */
    private long seen;

    /** {@code room} is the offset of room for a chunk. */
    Cleaner(
            Log log,
            RowIndex index,
            Lookups lookups,
            Lifetimes lifetimes,
            StripeLayout layout,
            Workspace space,
            int room) {
        this.log = log;
        this.index = index;
        this.lookups = lookups;
        this.lifetimes = lifetimes;
        this.layout = layout;
        this.space = space;
        this.room = room;
        seen = log.end();
    }

    void run() {
        long filled = (log.end() - seen) / layout.extentSlots();
        if (filled == 0) {
            return;
        }
        seen += filled * layout.extentSlots();
        long start = log.end();
        index.settle();
        int[] horizons = lifetimes.horizons();
        full().stream().filter(extent -> extent.needed(horizons) == 0).toList().forEach(log::drop);
        for (long turn = 0; turn < filled * MOST_CLEANED && isMostlyWaste(horizons); turn++) {
            Extent emptiest = Collections.min(full(), Comparator.comparingInt(extent -> extent.needed(horizons)));
            log.scan(emptiest, 0, Long.MAX_VALUE, space, room, this::moveNeeded);
            log.drop(emptiest);
        }
        seen += log.end() - start;
    }

    private List<Extent> full() {
        return log.extents().subList(0, log.extents().size() - 1);
    }

    private boolean isMostlyWaste(int[] horizons) {
        long needed =
                full().stream().mapToLong(extent -> extent.needed(horizons)).sum();
        return (full().size() - 1L) * layout.extentSlots() > 2 * needed;
    }

    private void moveNeeded(long firstSlot, int offset, int count) {
        for (int first = 0; first < count; ) {
            for (int next = first; next < count && !lookups.isFull(); next++) {
                long address = space.address(offset + next * layout.slotBytes());
                lookups.add(Slot.table(address), Slot.row(address));
            }
            int size = lookups.run();
            for (int place = 0; place < size; place++, first++) {
                long address = space.address(offset + first * layout.slotBytes());
                if (lookups.slot(place) == firstSlot + first && !lifetimes.hasExpired(address)) {
                    index.put(Slot.table(address), Slot.row(address), log.copy(firstSlot + first, address));
                }
            }
        }
    }
}
