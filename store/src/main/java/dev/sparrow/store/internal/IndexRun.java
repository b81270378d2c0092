package dev.sparrow.store.internal;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Memory;
import java.util.function.LongSupplier;

/**
 * A part of an index that has gone to disk: entries in order, in pages of one sector. A hash gives the page at which its search
 * starts, so the filter is all that stays in memory.
 */
record IndexRun(StoreFile file, BloomFilter filter, long homePages, long pages, long count) {
    static final int PAGE_BYTES = 512;

    /** What {@link #search} gives if the row can only be on a later page. */
    static final long FURTHER = -1;

    /** A page starts with its checksum and its count, in the room of one entry. */
    private static final int PAGE_ENTRIES = PAGE_BYTES / IndexEntry.BYTES - 1;

    /** At this load, few entries spill over into the next page. */
    private static final int USUAL_ENTRIES = 25;

    long homePage(long hash) {
        return Hashes.below(hash, homePages);
    }

    /** Returns the offset in the workspace at which the page lies once the queue has run. */
    int request(long page, ReadQueue queue) {
        return queue.add(file, page * PAGE_BYTES, PAGE_BYTES);
    }

    /** The row's slot, {@link Log#NO_SLOT} or {@link #FURTHER}. */
    long search(long page, Workspace space, int offset, long hash, int table) {
        int entries = entriesOf(page, space, offset);
        for (int index = 1; index <= entries; index++) {
            long entry = space.address(offset + index * IndexEntry.BYTES);
            int order = IndexEntry.compare(entry, hash, table);
            if (order >= 0) {
                return order == 0 ? IndexEntry.slot(entry) : Log.NO_SLOT;
            }
        }
        return entries == PAGE_ENTRIES && page + 1 < pages ? FURTHER : Log.NO_SLOT;
    }

    /** Gives the address of each entry in turn, and then 0. It reads through a window of the workspace. */
    LongSupplier entries(Workspace space, int window, int windowBytes) {
        return new LongSupplier() {
            private long page;
            private long entry;
            private int left;

            @Override
            public long getAsLong() {
                for (; left == 0; page++) {
                    if (page == pages) {
                        return 0;
                    }
                    int offset = window + (int) (page * PAGE_BYTES % windowBytes);
                    if (offset == window) {
                        file.read(page * PAGE_BYTES, space, window, (int)
                                Math.min(windowBytes, (pages - page) * PAGE_BYTES));
                    }
                    left = entriesOf(page, space, offset);
                    entry = space.address(offset);
                }
                left--;
                entry += IndexEntry.BYTES;
                return entry;
            }
        };
    }

    private int entriesOf(long page, Workspace space, int offset) {
        if (!space.isSound(offset, PAGE_BYTES, file.identity(page))) {
            throw file.damaged("the checksum of a page of its index does not match");
        }
        return Memory.intAt(space.address(offset), 1);
    }

    /** Takes entries in order, and writes them through a window of the workspace. */
    static final class Writer {
        private final StoreFile file;
        private final BloomFilter filter;
        private final long homePages;
        private final Workspace space;
        private final int window;
        private final int windowBytes;
        private long page;
        private int offset;
        private int entries;
        private long count;

        Writer(StoreFile file, BloomFilter filter, long mostEntries, Workspace space, int window, int windowBytes) {
            this.file = file;
            this.filter = filter;
            this.space = space;
            this.window = window;
            this.windowBytes = windowBytes;
            homePages = mostEntries / USUAL_ENTRIES + 1;
            offset = window;
        }

        void add(long entry) {
            long home = Hashes.below(IndexEntry.hash(entry), homePages);
            while (page < home || entries == PAGE_ENTRIES) {
                endPage();
            }
            IndexEntry.copy(entry, space.address(offset + ++entries * IndexEntry.BYTES));
            filter.add(IndexEntry.hash(entry));
            count++;
        }

        IndexRun finish() {
            do {
                endPage();
            } while (page < homePages);
            writeWindow();
            return new IndexRun(file, filter, homePages, page, count);
        }

        private void endPage() {
            Memory.setInt(space.address(offset), 1, entries);
            space.seal(offset, PAGE_BYTES, file.identity(page++));
            entries = 0;
            offset += PAGE_BYTES;
            if (offset == window + windowBytes) {
                writeWindow();
            }
        }

        private void writeWindow() {
            file.write(page * PAGE_BYTES - (offset - window), space, window, offset - window);
            offset = window;
        }
    }
}
