package dev.sparrow.store.internal;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;
import java.util.UUID;

/**
 * Two longs that say where a row is: its hash, and its table with its slot. No two rows of a table have the same hash, so an
 * entry names its row exactly. Entries are ordered by unsigned hash and then table.
 */
final class IndexEntry {
    static final int BYTES = 16;

    private static final int SLOT_BITS = Long.SIZE - RowStore.TABLE_BITS;
    static final long MOST_SLOTS = 1L << SLOT_BITS;

    /** Nobody can choose rows that all fall into one place. */
    private static final long SALT = UUID.randomUUID().getLeastSignificantBits();

    private IndexEntry() {}

    static long hashOf(int table, long row) {
        return Hashes.at(SALT + row, table);
    }

    static void set(long entry, long hash, int table, long slot) {
        Memory.setLong(entry, 0, hash);
        Memory.setLong(entry, 1, (long) table << SLOT_BITS | slot);
    }

    static void copy(long from, long to) {
        Memory.setLong(to, 0, Memory.longAt(from, 0));
        Memory.setLong(to, 1, Memory.longAt(from, 1));
    }

    static void empty(long entry) {
        Memory.setLong(entry, 1, 0);
    }

    static boolean isEmpty(long entry) {
        return Memory.longAt(entry, 1) == 0;
    }

    static long hash(long entry) {
        return Memory.longAt(entry, 0);
    }

    static int table(long entry) {
        return (int) (Memory.longAt(entry, 1) >>> SLOT_BITS);
    }

    static long slot(long entry) {
        return Memory.longAt(entry, 1) & (MOST_SLOTS - 1);
    }

    static int compare(long entry, long hash, int table) {
        return hash(entry) == hash ? Integer.compare(table(entry), table) : Long.compareUnsigned(hash(entry), hash);
    }

    /** From this entry on, the first that is empty or not before the row. There has to be one. */
    static long seek(long from, long hash, int table) {
        long entry = from;
        while (!isEmpty(entry) && compare(entry, hash, table) < 0) {
            entry += BYTES;
        }
        return entry;
    }

    static boolean names(long entry, long hash, int table) {
        return !isEmpty(entry) && hash(entry) == hash && table(entry) == table;
    }
}
