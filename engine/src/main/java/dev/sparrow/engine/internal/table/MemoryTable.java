package dev.sparrow.engine.internal.table;

import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.engine.internal.memory.Memory;

/**
 * A table slice in device memory: one record for each row, and on the host the bits that say which were written and
 * which have changed. An unwritten record means nothing until it has been given its first values, so untouched pages
 * cost no memory.
 */
final class MemoryTable {
    private static final int WRITTEN = 0;
    private static final int CHANGED = 1;

    private final TableSlice slice;
    private final long records;
    private final long recordBytes;
    private final long words;

    /** For each 64 rows, a word of each kind, side by side in one cache line. */
    private final long bits;

    /** A bit for each word that has a changed row, so that finding a few changes takes no scan. */
    private final long changedWords;

    MemoryTable(TableSlice slice, Device device) {
        this.slice = slice;
        recordBytes = slice.recordBytes();
        words = Math.ceilDiv(slice.rows(), Long.SIZE);
        records = device.allocate(Math.multiplyExact(slice.rows(), recordBytes)).address();
        bits = device.allocateHost(2 * words * Long.BYTES).address();
        changedWords =
                device.allocateHost(Math.ceilDiv(words, Long.SIZE) * Long.BYTES).address();
    }

    long addressOf(long row) {
        return records + (row - slice.rowOffset()) * recordBytes;
    }

    /** Gives this table's distinct rows their addresses, and lists those that were never written. */
    void resolve(int table, RowList distinct, RowList unwritten) {
        int start = distinct.start(table);
        int end = distinct.end(table);
        long rows = distinct.rows().address();
        long addresses = distinct.addresses().address();
        long newRows = unwritten.rows().address();
        long newAddresses = unwritten.addresses().address();
        // Two passes: a store whose place hangs on the bit would make each cache miss wait for the one before.
        readWritten(rows, start, end, newRows);
        int next = start;
        for (int entry = start; entry < end; entry++) {
            long row = Memory.longAt(rows, entry);
            long address = addressOf(row);
            int isWritten = (int) Memory.longAt(newRows, entry);
            Memory.setLong(addresses, entry, address);
            Memory.setLong(newRows, next, row);
            Memory.setLong(newAddresses, next, address);
            next += 1 - isWritten;
        }
        unwritten.setRange(table, start, next);
    }

    /** Marks the rows from {@code from} up to {@code to} in an array of longs as written and changed. */
    void markWritten(long rows, int from, int to) {
        long firstRow = slice.rowOffset();
        for (int entry = from; entry < to; entry++) {
            long index = Memory.longAt(rows, entry) - firstRow;
            long word = index >>> 6;
            or(bits, 2 * word + WRITTEN, 1L << index);
            or(bits, 2 * word + CHANGED, 1L << index);
            or(changedWords, word >>> 6, 1L << word);
        }
    }

    /** The first written or changed row from this one on, or -1. */
    long next(long row, boolean changedOnly) {
        long index = row - slice.rowOffset();
        while (index < slice.rows()) {
            long found = Memory.longAt(bits, 2 * (index >>> 6) + (changedOnly ? CHANGED : WRITTEN)) >>> index;
            if (found != 0) {
                return slice.rowOffset() + index + Long.numberOfTrailingZeros(found);
            }
            long word = (index >>> 6) + 1;
            index = (changedOnly ? nextChangedWord(word) : word) << 6;
        }
        return -1;
    }

    void markUnchanged() {
        for (long word = nextChangedWord(0); word < words; word = nextChangedWord(word + 1)) {
            Memory.setLong(bits, 2 * word + CHANGED, 0);
        }
        Memory.clear(changedWords, Math.ceilDiv(words, Long.SIZE) * Long.BYTES);
    }

    private long nextChangedWord(long from) {
        for (long word = from; word < words; word = (word | 63) + 1) {
            long found = Memory.longAt(changedWords, word >>> 6) >>> word;
            if (found != 0) {
                return word + Long.numberOfTrailingZeros(found);
            }
        }
        return words;
    }

    private void readWritten(long rows, int from, int to, long target) {
        long firstRow = slice.rowOffset();
        for (int entry = from; entry < to; entry++) {
            long index = Memory.longAt(rows, entry) - firstRow;
            Memory.setLong(target, entry, (Memory.longAt(bits, 2 * (index >>> 6) + WRITTEN) >>> index) & 1);
        }
    }

    private static void or(long array, long index, long mask) {
        Memory.setLong(array, index, Memory.longAt(array, index) | mask);
    }
}
