package dev.sparrow.store.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stripe that appends every write to its {@link Log}, and finds rows through its {@link RowIndex}. A write reads nothing. */
final class LogStripe implements RowStore.Stripe {
    private final StripeLayout layout;
    private final Lifetimes lifetimes;
    private final Workspace space;
    private final Log log;
    private final ReadQueue queue;
    private final RowIndex index;
    private final Lookups lookups;
    private final Cleaner cleaner;

    /** For each read that has been started. */
    private final long[] targets;

    private final long[] answers;
    private final int[] offsets;

    private int found;

    private @Nullable Changes changes;

    LogStripe(StoreFolder folder, StripeLayout layout, Buffer memory, Lifetimes lifetimes, Counters counters) {
        this.layout = layout;
        this.lifetimes = lifetimes;
        Alignment alignment = layout.alignment();
        space = new Workspace(memory, alignment.page());
        log = new Log(folder.create("rows", alignment, counters), layout, lifetimes, space);
        queue = new ReadQueue(space, layout.depth(), layout.longestRead(), alignment, counters);
        int room = space.take(layout.chunkBytes());
        index = new RowIndex(log, () -> folder.create("index", alignment, counters), layout, space);
        lookups = new Lookups(index, queue, space);
        cleaner = new Cleaner(log, index, lookups, lifetimes, layout, space, room);
        targets = new long[layout.depth()];
        answers = new long[layout.depth()];
        offsets = new int[layout.depth()];
    }

    @Override
    public void read(int table, long row, long address, long answer) {
        int place = lookups.add(table, row);
        targets[place] = address;
        answers[place] = answer;
        if (lookups.isFull()) {
            endReads();
        }
    }

    @Override
    public void write(int table, long row, long address, int period) {
        endReads();
        index.put(table, row, log.append(period, table, row, address));
    }

    @Override
    public int endBatch() {
        endReads();
        cleaner.run();
        int all = found;
        found = 0;
        return all;
    }

    @Override
    public void beginSnapshot() {
        log.pin();
        int period = log.period();
        long from = log.nextPeriod();
        changes = new Changes(
                log,
                List.of(),
                from,
                log.end(),
                period,
                Arrays.stream(lifetimes.horizons()).boxed().toList());
    }

    @Override
    public void sealSnapshot() {
        log.flush();
        Changes begun = changes();
        changes = new Changes(log, log.pinnedExtents(), begun.from(), log.end(), begun.period(), begun.horizons());
    }

    Changes changes() {
        return requireNonNull(changes);
    }

    /** The stretch of the log that has the slots of one period, among others. It stays in the file until the log is unpinned. */
    record Changes(Log log, List<Extent> extents, long from, long to, int period, List<Integer> horizons) {}

    private void endReads() {
        int count = lookups.run();
        for (int place = 0; place < count; place++) {
            long slot = lookups.slot(place);
            offsets[place] = slot != Log.NO_SLOT && log.holds(slot) ? log.request(slot, queue) : -1;
        }
        queue.run();
        for (int place = 0; place < count; place++) {
            int answer = offsets[place] >= 0 && deliver(place) ? 1 : 0;
            Memory.setInt(answers[place], 0, answer);
            found += answer;
        }
    }

    private boolean deliver(int place) {
        log.verify(space, offsets[place], lookups.slot(place));
        long slot = space.address(offsets[place]);
        if (lifetimes.hasExpired(slot)) {
            return false;
        }
        Memory.copy(Slot.record(slot), targets[place], layout.recordBytes());
        return true;
    }
}
