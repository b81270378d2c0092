package dev.sparrow.engine.internal.table;

import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.engine.internal.memory.Memory;

/**
 * A table slice in device memory: one record for each row, and on the host a bit that says whether it was written. An
 * unwritten record means nothing until it has been given its first values, so untouched pages cost no memory.
 */
final class MemoryTable {
    private final TableSlice slice;
    private final long records;
    private final long recordBytes;
    private final long written;

    MemoryTable(TableSlice slice, Device device) {
        this.slice = slice;
        recordBytes = slice.recordBytes();
        records = device.allocate(Math.multiplyExact(slice.rows(), recordBytes)).address();
        written = device.allocateHost(Math.ceilDiv(slice.rows(), Long.SIZE) * Long.BYTES)
                .address();
    }

    TableSlice slice() {
        return slice;
    }

    long addressOf(long row) {
        return records + (row - slice.rowOffset()) * recordBytes;
    }

    /** Gives this table's distinct rows their addresses, and lists those that were never written. */
    void resolve(int table, RowList distinct, RowList unwritten) {
        int start = distinct.start(table);
        int end = start + distinct.count(table);
        long rows = distinct.rows().address();
        long addresses = distinct.addresses().address();
        long newRows = unwritten.rows().address();
        long newAddresses = unwritten.addresses().address();
        // Two passes: a store whose place hangs on the bit would make each cache miss wait for the one before.
        readBits(rows, start, end, newRows);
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
        unwritten.setStart(table, start);
        unwritten.setCount(table, next - start);
    }

    private void readBits(long rows, int from, int to, long bits) {
        long firstRow = slice.rowOffset();
        long words = written;
        for (int entry = from; entry < to; entry++) {
            long index = Memory.longAt(rows, entry) - firstRow;
            Memory.setLong(bits, entry, (Memory.longAt(words, index >>> 6) >>> index) & 1);
        }
    }

    void markWritten(long row) {
        long index = row - slice.rowOffset();
        Memory.setLong(written, index >>> 6, Memory.longAt(written, index >>> 6) | (1L << index));
    }

    /** The first written row from this one on, or -1. */
    long nextWritten(long row) {
        long index = row - slice.rowOffset();
        while (index < slice.rows()) {
            long bits = Memory.longAt(written, index >>> 6) >>> index;
            if (bits != 0) {
                return slice.rowOffset() + index + Long.numberOfTrailingZeros(bits);
            }
            index = (index | 63) + 1;
        }
        return -1;
    }
}
