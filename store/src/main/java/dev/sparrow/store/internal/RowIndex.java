package dev.sparrow.store.internal;

import dev.sparrow.device.internal.memory.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The newest slot of each row. Entries gather in memory, and go to disk as a run when that is full. Runs of like size are merged,
 * so there are few, and an entry is rewritten about once each time the index doubles. The runs' filters are stacked at the start
 * of the memory, and the recent entries have the rest.
 */
final class RowIndex {
    static final int LEAST_BYTES = 32 << 10;

    private static final int BATCH = 64;

    private final Log log;
    private final Supplier<StoreFile> newFile;
    private final Workspace space;
    private final int windows;
    private final int windowPages;
    private final int page;
    private final long filters;
    private final long filtersEnd;
    private final RecentEntries recent;

    /** The oldest first. */
    private final List<IndexRun> runs = new ArrayList<>();

    /** Entries wait here, so that their cache misses overlap. */
    private final long[] hashes = new long[BATCH];

    private final int[] tables = new int[BATCH];
    private final long[] slots = new long[BATCH];
    private int waiting;

    /** Takes all that is left of the workspace. */
    RowIndex(Log log, Supplier<StoreFile> newFile, StripeLayout layout, Workspace space) {
        this.log = log;
        this.newFile = newFile;
        this.space = space;
        page = layout.alignment().page();
        windows = space.take(layout.mergeBytes());
        windowPages = layout.mergeBytes() / page;
        Buffer memory = space.rest();
        filters = memory.address();
        filtersEnd = filters + memory.bytes() * 3 / 4;
        recent = new RecentEntries(filters, filters + (memory.bytes() & -IndexEntry.BYTES));
    }

    /** It counts only after {@link #settle}. */
    void put(int table, long row, long slot) {
        hashes[waiting] = IndexEntry.hashOf(table, row);
        tables[waiting] = table;
        slots[waiting] = slot;
        if (++waiting == BATCH) {
            settle();
        }
    }

    void settle() {
        for (int i = 0; i < waiting; i++) {
            recent.touch(hashes[i]);
        }
        for (int i = 0; i < waiting; i++) {
            while (recent.isFull()) {
                recent.makeRoom(log::holds).ifPresent(this::spill);
            }
            long before = recent.put(hashes[i], tables[i], slots[i]);
            if (before != Log.NO_SLOT) {
                log.supersede(tables[i], before);
            }
        }
        waiting = 0;
    }

    RecentEntries recent() {
        return recent;
    }

    int runs() {
        return runs.size();
    }

    /** A higher number is a newer run. */
    IndexRun run(int number) {
        return runs.get(number);
    }

    private void spill(Buffer packed) {
        merge(packed);
        // There may have been too few windows to merge all that was due.
        while (runs.size() > 1
                && isDue(runs.get(runs.size() - 2), runs.getLast().count())) {
            merge(packed.from(packed.bytes()));
        }
        recent.reset(runs.getLast().filter().end(), Long.MAX_VALUE);
    }

    private static boolean isDue(IndexRun older, long newerEntries) {
        return older.count() <= newerEntries * 3 / 2;
    }

    /** Makes one run of these entries and of the newest runs. */
    private void merge(Buffer packed) {
        long entries = packed.bytes() / IndexEntry.BYTES;
        List<IndexRun> merged = new ArrayList<>();
        while (!runs.isEmpty() && merged.size() + 1 < windowPages && (entries == 0 || isDue(runs.getLast(), entries))) {
            entries += runs.getLast().count();
            merged.add(runs.removeLast());
        }
        // Newer runs are smaller, and each finds a third of the room that the one before it had.
        long start = runs.isEmpty() ? filters : runs.getLast().filter().end();
        var filter = BloomFilter.in(start, Math.min((filtersEnd - start) * 2 / 3, packed.address() - start), entries);
        int windowBytes = windowPages / (merged.size() + 1) * page;
        var writer = new IndexRun.Writer(newFile.get(), filter, entries, space, windows, windowBytes);
        List<LongSupplier> sources = new ArrayList<>(List.of(entriesOf(packed)));
        for (IndexRun run : merged) {
            sources.add(run.entries(space, windows + sources.size() * windowBytes, windowBytes));
        }
        copyNewest(sources, writer);
        runs.add(writer.finish());
        merged.forEach(run -> run.file().delete());
    }

    /** The sources stand newest first. */
    private void copyNewest(List<LongSupplier> sources, IndexRun.Writer writer) {
        long[] heads = sources.stream().mapToLong(LongSupplier::getAsLong).toArray();
        for (int least = leastOf(heads); least >= 0; least = leastOf(heads)) {
            long entry = heads[least];
            int table = IndexEntry.table(entry);
            for (int older = least + 1; older < heads.length; older++) {
                if (heads[older] != 0 && IndexEntry.names(heads[older], IndexEntry.hash(entry), table)) {
                    log.supersede(table, IndexEntry.slot(heads[older]));
                    heads[older] = sources.get(older).getAsLong();
                }
            }
            if (log.holds(IndexEntry.slot(entry))) {
                writer.add(entry);
            }
            heads[least] = sources.get(least).getAsLong();
        }
    }

    private static int leastOf(long[] heads) {
        int least = -1;
        for (int source = 0; source < heads.length; source++) {
            if (heads[source] != 0
                    && (least < 0
                            || IndexEntry.compare(
                                            heads[source],
                                            IndexEntry.hash(heads[least]),
                                            IndexEntry.table(heads[least]))
                                    < 0)) {
                least = source;
            }
        }
        return least;
    }

    private static LongSupplier entriesOf(Buffer packed) {
        return new LongSupplier() {
            private long offset = -IndexEntry.BYTES;

            @Override
            public long getAsLong() {
                offset += IndexEntry.BYTES;
                return offset < packed.bytes() ? packed.address() + offset : 0;
            }
        };
    }
}
