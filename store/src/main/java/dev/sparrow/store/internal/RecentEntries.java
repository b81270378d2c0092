package dev.sparrow.store.internal;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.Optional;
import java.util.function.LongPredicate;

/**
 * The newest part of an index: a hash table that keeps its entries in order, so that it grows in place and goes to disk with no
 * sort. It lies at the end of its memory, and touches only what it needs.
 */
final class RecentEntries {
    /** The entries past the last home. The very last stays empty, and ends every search. */
    private static final int MARGIN = 256;

    private static final long FIRST_HOMES = 1024;
    private static final int GROWTH = 4;

    private final long end;
    private long mostHomes;
    private long homes;
    private long first;
    private long count;

    /** Keeps the JIT from dropping the reads that only warm the cache. */
    private final long[] touched = new long[1];

    RecentEntries(long start, long end) {
        this.end = end;
        reset(start, FIRST_HOMES);
    }

    /** Empties it, and confines it to the memory from this address on. */
    void reset(long start, long wantedHomes) {
        mostHomes = (end - start) / IndexEntry.BYTES - MARGIN;
        resize(wantedHomes);
        Memory.clear(first, end - first);
        count = 0;
    }

    void touch(long hash) {
        touched[0] |= IndexEntry.hash(home(hash));
    }

    long find(long hash, int table) {
        long entry = IndexEntry.seek(home(hash), hash, table);
        return IndexEntry.names(entry, hash, table) ? IndexEntry.slot(entry) : Log.NO_SLOT;
    }

    /** It must not be full. Returns the slot that it had for the row, or {@link Log#NO_SLOT}. */
    long put(long hash, int table, long slot) {
        long entry = IndexEntry.seek(home(hash), hash, table);
        long before = Log.NO_SLOT;
        if (IndexEntry.names(entry, hash, table)) {
            before = IndexEntry.slot(entry);
        } else {
            long gap = entry;
            while (!IndexEntry.isEmpty(gap)) {
                gap += IndexEntry.BYTES;
            }
            for (; gap > entry; gap -= IndexEntry.BYTES) {
                IndexEntry.copy(gap - IndexEntry.BYTES, gap);
            }
            count++;
        }
        IndexEntry.set(entry, hash, table, slot);
        return before;
    }

    boolean isFull() {
        return count >= homes * 4 / 5 || isCrowdedAtEnd();
    }

    /**
     * Drops the entries whose slot is gone, and grows if that frees too few. If it can do neither, it returns the entries back to
     * back, and is of no use until {@link #reset}.
     */
    Optional<Buffer> makeRoom(LongPredicate slotExists) {
        boolean crowded = isCrowdedAtEnd();
        long packed = pack(slotExists);
        if (crowded || count > homes / 2) {
            if (homes == mostHomes) {
                return Optional.of(new Buffer(packed, end - packed));
            }
            resize(homes * GROWTH);
        }
        Memory.clear(first, packed - first);
        long free = first;
        for (long entry = packed; entry < end; entry += IndexEntry.BYTES) {
            free = Math.max(free, home(IndexEntry.hash(entry)));
            IndexEntry.copy(entry, free);
            IndexEntry.empty(entry);
            free += IndexEntry.BYTES;
        }
        return Optional.empty();
    }

    private long pack(LongPredicate slotExists) {
        long packed = end;
        for (long entry = end - IndexEntry.BYTES; entry >= first; entry -= IndexEntry.BYTES) {
            if (!IndexEntry.isEmpty(entry) && slotExists.test(IndexEntry.slot(entry))) {
                packed -= IndexEntry.BYTES;
                IndexEntry.copy(entry, packed);
            }
        }
        count = (end - packed) / IndexEntry.BYTES;
        return packed;
    }

    private boolean isCrowdedAtEnd() {
        return !IndexEntry.isEmpty(end - 2L * IndexEntry.BYTES);
    }

    private void resize(long wantedHomes) {
        homes = Math.min(wantedHomes, mostHomes);
        first = end - (homes + MARGIN) * IndexEntry.BYTES;
    }

    private long home(long hash) {
        return first + Hashes.below(hash, homes) * IndexEntry.BYTES;
    }
}
