package dev.sparrow.store.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** A row store in plain files. All its buffers and indexes lie in the memory that it is given. */
public final class FileStore implements RowStore {
    /** The stripes for one length of record, and the memory in which a snapshot sorts their rows. */
    private record Group(List<LogStripe> stripes, StripeLayout layout, Buffer sorting) {}

    private final StoreFolder folder;
    private final Counters counters;
    private final Lifetimes lifetimes = new Lifetimes();
    private final Map<Integer, Group> groups = new HashMap<>();

    /** Each length of record gets so many stripes, if the memory is enough. */
    FileStore(
            StoreFolder folder,
            Set<Integer> recordSizes,
            Buffer memory,
            int stripes,
            Alignment alignment,
            Counters counters) {
        this.folder = folder;
        this.counters = counters;
        long each = memory.bytes() / recordSizes.size();
        for (int recordBytes : recordSizes) {
            Buffer own = memory.slice(groups.size() * each, each);
            long leastSorting = SlotSorter.leastMemory(recordBytes, alignment.page())
                    + StripeLayout.of(recordBytes, alignment, each).chunkBytes();
            long sorting = Math.max(leastSorting, each / 8);
            long leastStripe = StripeLayout.leastMemory(recordBytes, alignment);
            long count = Math.min(stripes, (each - sorting) / leastStripe);
            if (count < 1) {
                long needed = 2L * recordSizes.size() * (leastSorting + leastStripe);
                throw new BadInputException("The row store has " + Wording.bytes((double) memory.bytes())
                        + " of memory, which is too little for these tables. Raise store.memory to "
                        + Math.ceilDiv(needed, 1 << 20) + "M.");
            }
            long stripeBytes = (each - sorting) / count;
            var layout = StripeLayout.of(recordBytes, alignment, stripeBytes);
            List<LogStripe> made = LongStream.range(0, count)
                    .mapToObj(stripe -> new LogStripe(
                            folder,
                            layout,
                            own.slice(sorting + stripe * stripeBytes, stripeBytes),
                            lifetimes,
                            counters))
                    .toList();
            groups.put(recordBytes, new Group(made, layout, own.slice(0, sorting)));
        }
    }

    @Override
    public List<Stripe> stripes(int recordBytes) {
        return List.copyOf(group(recordBytes).stripes());
    }

    @Override
    public void stamp(int table, int offset) {
        lifetimes.stamp(table, offset);
    }

    @Override
    public void expire(int table, int horizon) {
        lifetimes.expire(table, horizon);
    }

    @Override
    public Snapshot snapshot() {
        return new LogSnapshot();
    }

    private Group group(int recordBytes) {
        return requireNonNull(groups.get(recordBytes));
    }

    /** It needs no index: of a row's slots, the last one counts. */
    private final class LogSnapshot implements Snapshot {
        private final Map<Integer, List<LogStripe.Changes>> changes = new HashMap<>();

        private final List<SlotSorter> sorters = new ArrayList<>();

        LogSnapshot() {
            groups.forEach((size, group) -> changes.put(
                    size, group.stripes().stream().map(LogStripe::changes).toList()));
        }

        @Override
        public Cursor list(int recordBytes) {
            StripeLayout layout = group(recordBytes).layout();
            var space = new Workspace(
                    group(recordBytes).sorting(), layout.alignment().page());
            int room = space.take(layout.chunkBytes());
            var sorter = new SlotSorter(() -> folder.create("sort", Alignment.NONE, counters), recordBytes, space);
            sorters.add(sorter);
            for (LogStripe.Changes own : requireNonNull(changes.get(recordBytes))) {
                for (Extent extent : own.extents()) {
                    own.log().scan(extent, own.from(), own.to(), space, room, (_, offset, count) -> {
                        for (int index = 0; index < count; index++) {
                            long slot = space.address(offset + index * layout.slotBytes());
                            if (Slot.isOf(slot, own.period()) && !lifetimes.hasExpired(slot, own.horizons())) {
                                Memory.copy(slot, sorter.add(), layout.slotBytes());
                            }
                        }
                    });
                }
            }
            sorter.finish();
            return sorter;
        }

        @Override
        public void close() {
            changes.values().forEach(stripes -> stripes.forEach(own -> own.log().unpin()));
            changes.clear();
            sorters.forEach(SlotSorter::close);
        }
    }
}
