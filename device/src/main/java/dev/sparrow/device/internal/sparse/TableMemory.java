package dev.sparrow.device.internal.sparse;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.function.LongFunction;

/**
 * A table slice in device memory: room for a record of each row, and the bits that say which were written and which have changed since
 * the last snapshot. An unwritten record means nothing until it has been given its first values, so untouched pages cost no memory.
 *
 * @param bits for each 64 rows, a long of each kind, side by side in one cache line
 * @param changedWords a bit for each 64 rows that have a changed one, so that finding a few changes takes no scan
 * @param places empty if the records lie in the order of their rows. Else they lie in the order of their first use, so that a hashed
 *     table touches only as much memory as it has ids, and its hot rows lie close together. This then has an int for each row, its
 *     place from 1 or else 0, and one more for the count of the places that are taken
 */
public record TableMemory(TableSlice slice, Buffer records, Buffer bits, Buffer changedWords, Buffer places) {
    /** Places are only for memory that the host can reach. */
    public static TableMemory allocate(LongFunction<Buffer> allocator, TableSlice slice, boolean isOnHost) {
        long words = Math.ceilDiv(slice.rows(), Long.SIZE);
        return new TableMemory(
                slice,
                allocator.apply(Math.multiplyExact(slice.rows(), (long) slice.recordBytes())),
                allocator.apply(2 * words * Long.BYTES),
                allocator.apply(Math.ceilDiv(words, Long.SIZE) * Long.BYTES),
                allocator.apply(isOnHost ? slice.table().placeBytes(slice.rows()) : 0));
    }

    public boolean hasPlaces() {
        return places.bytes() > 0;
    }

    /** It gives the row a place if it has none, so only one thread of the prefetch stream may ask at a time. */
    public long addressOf(long row) {
        long index = row - slice.rowOffset();
        if (!hasPlaces()) {
            return records.address() + index * slice.recordBytes();
        }
        if (Memory.intAt(places.address(), index) == 0) {
            int taken = Memory.intAt(places.address(), slice.rows()) + 1;
            Memory.setInt(places.address(), slice.rows(), taken);
            Memory.setInt(places.address(), index, taken);
        }
        return records.address() + (Memory.intAt(places.address(), index) - 1L) * slice.recordBytes();
    }
}
