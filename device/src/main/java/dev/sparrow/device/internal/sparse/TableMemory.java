package dev.sparrow.device.internal.sparse;

import dev.sparrow.device.internal.memory.Buffer;
import java.util.function.LongFunction;

/**
 * A table slice in device memory: a record for each row, and the bits that say which were written and which have changed since
 * the last snapshot. An unwritten record means nothing until it has been given its first values, so untouched pages cost no memory.
 *
 * @param bits for each 64 rows, a long of each kind, side by side in one cache line
 * @param changedWords a bit for each 64 rows that have a changed one, so that finding a few changes takes no scan
 */
public record TableMemory(TableSlice slice, Buffer records, Buffer bits, Buffer changedWords) {
    public static TableMemory allocate(LongFunction<Buffer> allocator, TableSlice slice) {
        long words = Math.ceilDiv(slice.rows(), Long.SIZE);
        return new TableMemory(
                slice,
                allocator.apply(Math.multiplyExact(slice.rows(), (long) slice.recordBytes())),
                allocator.apply(2 * words * Long.BYTES),
                allocator.apply(Math.ceilDiv(words, Long.SIZE) * Long.BYTES));
    }

    public long addressOf(long row) {
        return records.address() + (row - slice.rowOffset()) * slice.recordBytes();
    }
}
