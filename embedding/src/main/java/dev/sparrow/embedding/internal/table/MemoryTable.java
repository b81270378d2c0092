package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.TableSlice;

/**
 * A table slice in device memory: one record for each row, and on the host the bits that say which were written and
 * which have changed. An unwritten record means nothing until it has been given its first values, so untouched pages
 * cost no memory.
 */
final class MemoryTable {
    /** The rows of a step that were not marked as changed when it was prefetched: a range of an array of longs. */
    record Unmarked(long rows, int from, int to, long clearings) {}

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

    /** The rows of the last snapshot that have not been copied yet. Only the prefetch stream uses it. */
    private final RowBits owed;

    /** How often the changes were forgotten. */
    private long clearings;

    MemoryTable(TableSlice slice, Device device) {
        this.slice = slice;
        recordBytes = slice.recordBytes();
        words = Math.ceilDiv(slice.rows(), Long.SIZE);
        records = device.allocate(Math.multiplyExact(slice.rows(), recordBytes)).address();
        bits = device.allocateHost(2 * words * Long.BYTES).address();
        changedWords =
                device.allocateHost(Math.ceilDiv(words, Long.SIZE) * Long.BYTES).address();
        owed = new RowBits(slice, device);
    }

    long addressOf(long row) {
        return records + (row - slice.rowOffset()) * recordBytes;
    }

    /** Gives this table's distinct rows their addresses, and lists those that were never written. */
    Unmarked resolve(int table, RowList distinct, RowList unwritten) {
        int start = distinct.start(table);
        int end = distinct.end(table);
        long rows = distinct.rows().address();
        long addresses = distinct.addresses().address();
        long newRows = unwritten.rows().address();
        long newAddresses = unwritten.addresses().address();
        // In passes: a store whose place hangs on a bit would make each cache miss wait for the one before.
        touchBits(rows, start, end, addresses);
        int changed = readBits(rows, start, end, addresses);
        int next = listWith(0, rows, addresses, start, end, newRows, start);
        unwritten.setRange(table, start, next);
        int unmarkedEnd = end - changed;
        if (next < unmarkedEnd) {
            listWith(1 << WRITTEN, rows, addresses, start, end, newRows, next);
        }
        toAddresses(rows, start, end, addresses);
        toAddresses(newRows, start, next, newAddresses);
        return new Unmarked(newRows, start, unmarkedEnd, clearings);
    }

    /** Marks the rows of a step, of which most were marked before. */
    void markWritten(Unmarked unmarked, long rows, int from, int to) {
        if (unmarked.clearings() == clearings) {
            markWritten(unmarked.rows(), unmarked.from(), unmarked.to());
        } else {
            markWritten(rows, from, to);
        }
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

    /** Marks a row as written and unchanged. */
    void markSaved(long row) {
        long index = row - slice.rowOffset();
        or(bits, 2 * (index >>> 6) + WRITTEN, 1L << index);
    }

    /** From here on no row counts as changed. Those that did are owed to the snapshot, if it wants them. */
    void beginSnapshot(boolean wanted) {
        clearings++;
        for (long word = RowBits.nextSet(changedWords, 0, words);
                word < words;
                word = RowBits.nextSet(changedWords, word + 1, words)) {
            if (wanted) {
                owed.addWord(word, Memory.longAt(bits, 2 * word + CHANGED));
            }
            Memory.setLong(bits, 2 * word + CHANGED, 0);
        }
        Memory.clear(changedWords, Math.ceilDiv(words, Long.SIZE) * Long.BYTES);
    }

    RowBits owed() {
        return owed;
    }

    /** So tight a loop has many cache misses under way at once. It leaves something in {@code spare}, or the JIT would drop it. */
    private void touchBits(long rows, int from, int to, long spare) {
        long firstRow = slice.rowOffset();
        long first = bits;
        int seen = 0;
        for (int entry = from; entry < to; entry++) {
            seen |= Memory.intAt(first, (Memory.longAt(rows, entry) - firstRow) >>> 4 & -4);
        }
        if (from < to) {
            Memory.setLong(spare, from, seen);
        }
    }

    /** Gives each row its two bits, and returns how many rows have changed. */
    private int readBits(long rows, int from, int to, long target) {
        long firstRow = slice.rowOffset();
        long changed = 0;
        for (int entry = from; entry < to; entry++) {
            long index = Memory.longAt(rows, entry) - firstRow;
            long word = bits + (index >>> 6) * 2 * Long.BYTES;
            long isChanged = (Memory.longAt(word, CHANGED) >>> index) & 1;
            Memory.setLong(
                    target, entry, ((Memory.longAt(word, WRITTEN) >>> index) & 1) << WRITTEN | isChanged << CHANGED);
            changed += isChanged;
        }
        return (int) changed;
    }

    /** Appends the rows that have just these bits to a list, which never outgrows the range of the rows, and returns its end. */
    private static int listWith(long wanted, long rows, long rowBits, int from, int to, long list, int listEnd) {
        int next = listEnd;
        for (int entry = from; entry < to && next < to; entry++) {
            Memory.setLong(list, next, Memory.longAt(rows, entry));
            next += (int) (((Memory.longAt(rowBits, entry) ^ wanted) - 1) >>> 63);
        }
        return next;
    }

    private void toAddresses(long rows, int from, int to, long addresses) {
        long first = addressOf(0);
        for (int entry = from; entry < to; entry++) {
            Memory.setLong(addresses, entry, first + Memory.longAt(rows, entry) * recordBytes);
        }
    }

    private static void or(long array, long index, long mask) {
        Memory.setLong(array, index, Memory.longAt(array, index) | mask);
    }
}
