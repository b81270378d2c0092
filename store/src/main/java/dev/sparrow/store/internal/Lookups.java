package dev.sparrow.store.internal;

/** Finds the slots of a batch of rows. The pages of the index that they need are read together. */
final class Lookups {
    private final RowIndex index;
    private final ReadQueue queue;
    private final Workspace space;
    private final int[] tables;
    private final long[] hashes;
    private final long[] slots;

    /** For each row, a bit for each run that may have it and has not been searched. The newest comes first. */
    private final long[] candidates;

    private final long[] pages;
    private final int[] offsets;
    private int count;

    Lookups(RowIndex index, ReadQueue queue, Workspace space) {
        this.index = index;
        this.queue = queue;
        this.space = space;
        tables = new int[queue.depth()];
        hashes = new long[queue.depth()];
        slots = new long[queue.depth()];
        candidates = new long[queue.depth()];
        pages = new long[queue.depth()];
        offsets = new int[queue.depth()];
    }

    boolean isFull() {
        return count == tables.length;
    }

    /** Returns the row's place in the batch. */
    int add(int table, long row) {
        tables[count] = table;
        hashes[count] = IndexEntry.hashOf(table, row);
        return count++;
    }

    /** Ends the batch, and returns its size. */
    int run() {
        if (count == 0) {
            return 0;
        }
        index.settle();
        for (int i = 0; i < count; i++) {
            index.recent().touch(hashes[i]);
            candidates[i] = 0;
            pages[i] = -1;
        }
        for (int run = 0; run < index.runs(); run++) {
            BloomFilter filter = index.run(run).filter();
            for (int i = 0; i < count; i++) {
                candidates[i] |= (filter.mayHold(hashes[i]) ? 1L : 0L) << run;
            }
        }
        for (int i = 0; i < count; i++) {
            slots[i] = index.recent().find(hashes[i], tables[i]);
        }
        while (requestPages()) {
            queue.run();
            searchPages();
        }
        int size = count;
        count = 0;
        return size;
    }

    /** The row's newest slot, which the log may have dropped since, or {@link Log#NO_SLOT}. */
    long slot(int place) {
        return slots[place];
    }

    private boolean requestPages() {
        boolean any = false;
        for (int i = 0; i < count; i++) {
            if (isOpen(i)) {
                pages[i] = pages[i] < 0 ? runOf(i).homePage(hashes[i]) : pages[i] + 1;
                offsets[i] = runOf(i).request(pages[i], queue);
                any = true;
            }
        }
        return any;
    }

    private void searchPages() {
        for (int i = 0; i < count; i++) {
            if (isOpen(i)) {
                long slot = runOf(i).search(pages[i], space, offsets[i], hashes[i], tables[i]);
                if (slot != IndexRun.FURTHER) {
                    slots[i] = slot;
                    candidates[i] ^= Long.highestOneBit(candidates[i]);
                    pages[i] = -1;
                }
            }
        }
    }

    private boolean isOpen(int i) {
        return slots[i] == Log.NO_SLOT && candidates[i] != 0;
    }

    private IndexRun runOf(int i) {
        return index.run(Long.SIZE - 1 - Long.numberOfLeadingZeros(candidates[i]));
    }
}
