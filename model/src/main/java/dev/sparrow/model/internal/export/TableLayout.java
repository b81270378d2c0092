package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.engine.internal.batch.PackedRows;
import dev.sparrow.engine.internal.memory.Memory;

/**
 * Where a table lies in an export: its entries in order of row, and then a directory of them. An entry is a row number,
 * for a collision-free table the id that has the row, and the packed weights.
 */
record TableLayout(TableSpec table, int bits, long offset, long entries) {
    static final long MAX_ENTRIES = 0xffffffffL;

    int keyBytes() {
        return table.rows() <= 1L << Integer.SIZE ? Integer.BYTES : Long.BYTES;
    }

    int weightsOffset() {
        return keyBytes() + (table.isCollisionFree() ? Long.BYTES : 0);
    }

    int entryBytes() {
        return weightsOffset() + PackedRows.rowBytes(table.dim(), bits);
    }

    /** Rows that agree but for this many low bits share a slot of the directory. That is one or two entries on average. */
    int shift() {
        return Long.SIZE - Long.numberOfLeadingZeros(table.rows() / Math.max(1, entries));
    }

    /** The directory has an unsigned int for each slot, and one more: the first entry of that slot or a later one. */
    long slots() {
        return ((table.rows() - 1) >>> shift()) + 1;
    }

    long directory() {
        return offset + entries * entryBytes();
    }

    long end() {
        return directory() + (slots() + 1) * Integer.BYTES;
    }

    static long keyAt(long entry, int keyBytes) {
        return keyBytes == Integer.BYTES ? Integer.toUnsignedLong(Memory.intAt(entry, 0)) : Memory.longAt(entry, 0);
    }
}
