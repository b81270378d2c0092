package dev.sparrow.store.internal;

import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;

/** A record as it lies in a file: a checksum, its table and period, its row, and then the record itself. */
final class Slot {
    static final int HEADER_BYTES = 16;

    private Slot() {}

    /** Only the lowest bits of the period are kept. */
    static void fill(long slot, int period, int table, long row, long record, int recordBytes) {
        Memory.setInt(slot, 1, period << RowStore.TABLE_BITS | table);
        Memory.setLong(slot, 1, row);
        Memory.copy(record, record(slot), recordBytes);
    }

    static void setPeriod(long slot, int period) {
        Memory.setInt(slot, 1, period << RowStore.TABLE_BITS | table(slot));
    }

    static boolean isOf(long slot, int period) {
        return Memory.intAt(slot, 1) == (period << RowStore.TABLE_BITS | table(slot));
    }

    static int table(long slot) {
        return Memory.intAt(slot, 1) & ((1 << RowStore.TABLE_BITS) - 1);
    }

    static long row(long slot) {
        return Memory.longAt(slot, 1);
    }

    static long record(long slot) {
        return slot + HEADER_BYTES;
    }
}
