package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;

/**
 * Where a table lies in an export: its entries in order of row, and then a directory of them. An entry is a row number,
 * for a collision-free table the id that has the row, and the packed weights.
 */
record TableLayout(TableSpec table, int bits, long offset, long entries) {
    static final long MAX_ENTRIES = 0xffffffffL;

    /** A slot of the directory covers 2^5 spans of rows. */
    static final int SLOT_SHIFT = 5;

    /** Set in the row number of a delta's entry, if the row is gone. Only exact tables lose rows, and their numbers have 62 bits. */
    static final long DELETED = Long.MIN_VALUE;

    int keyBytes() {
        return table.rows() <= 1L << Integer.SIZE ? Integer.BYTES : Long.BYTES;
    }

    int weightsOffset() {
        return keyBytes() + (table.isCollisionFree() ? Long.BYTES : 0);
    }

    int entryBytes() {
        return weightsOffset() + PackedRows.rowBytes(table.dim(), bits);
    }

    /** A span is the rows that agree but for this many low bits. It is one row, or so few that most spans have no entry. */
    int spanShift() {
        return Long.SIZE - Long.numberOfLeadingZeros(table.rows() / Math.max(1, entries) / 16);
    }

    /** A slot is a long. Its low half is the first entry of that slot or a later one, and its high half has a bit for each span with an entry. One more slot ends the directory. */
    long slots() {
        // One shift by both could reach 64, which Java takes as 0.
        return ((table.rows() - 1) >>> spanShift() >>> SLOT_SHIFT) + 1;
    }

    long directory() {
        return offset + entries * entryBytes();
    }

    long end() {
        return directory() + (slots() + 1) * Long.BYTES;
    }

    static long rowAt(long entry, int keyBytes) {
        return keyAt(entry, keyBytes) & ~DELETED;
    }

    static long keyAt(long entry, int keyBytes) {
        return keyBytes == Integer.BYTES ? Integer.toUnsignedLong(Memory.intAt(entry, 0)) : Memory.longAt(entry, 0);
    }
}
