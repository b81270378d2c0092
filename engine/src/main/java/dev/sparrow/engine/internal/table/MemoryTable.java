package dev.sparrow.engine.internal.table;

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

    /** 1 or 0. */
    long writtenBit(long row) {
        long index = row - slice.rowOffset();
        return (Memory.longAt(written, index >>> 6) >>> index) & 1;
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
