package dev.sparrow.embedding.internal.batch;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one table slice in host memory, on their way to or from a file. Its owner leaves it alone while the
 * operations that use it run.
 */
public final class RowBlock {
    public static final int MAX_ROWS = 4096;

    /** For a collision-free table: the id that has the row, then when and how often it was used. */
    public static final int OWNER_BYTES = 2 * Long.BYTES;

    public static final int RECORD_ROOM = 1 << 19;

    private final Buffer rows;
    private final Buffer records;
    private final Buffer owners;
    private @Nullable TableSlice slice;
    private int recordBytes;
    private int capacity;
    private int count;

    public RowBlock(LongFunction<Buffer> hostAllocator) {
        rows = hostAllocator.apply(MAX_ROWS * Long.BYTES);
        records = hostAllocator.apply(RECORD_ROOM);
        owners = hostAllocator.apply(MAX_ROWS * OWNER_BYTES);
    }

    /** Empties the block, for rows of this slice. */
    public void reset(TableSlice slice) {
        this.slice = slice;
        recordBytes = slice.recordBytes();
        // The same at every precision, so that a full block can be widened.
        capacity = Math.min(
                MAX_ROWS,
                RECORD_ROOM / slice.format().withPrecision(Precision.FLOAT32).recordBytes());
        count = 0;
    }

    public TableSlice slice() {
        return requireNonNull(slice);
    }

    public int capacity() {
        return capacity;
    }

    public int count() {
        return count;
    }

    public boolean isFull() {
        return count == capacity();
    }

    public void setCount(int value) {
        count = Objects.checkIndex(value, capacity() + 1);
    }

    /** Returns the row's index in the block. */
    public int add(long row) {
        Memory.setLong(rows.address(), Objects.checkIndex(count, capacity()), row);
        return count++;
    }

    public long row(int index) {
        return Memory.longAt(rows.address(), index);
    }

    public long record(int index) {
        return records.address() + (long) index * recordBytes;
    }

    public long owner(int index) {
        return owners.address() + (long) index * OWNER_BYTES;
    }

    /** The global row numbers, as longs. */
    public Buffer rows() {
        return rows.slice(0, (long) count * Long.BYTES);
    }

    /** All the room for records, for use as plain memory. */
    public Buffer room() {
        return records;
    }

    /** The records, back to back. */
    public Buffer records() {
        return records.slice(0, (long) count * recordBytes);
    }

    /** Empty unless the table is collision-free. */
    public Buffer owners() {
        return owners.slice(0, slice().table().isCollisionFree() ? (long) count * OWNER_BYTES : 0);
    }

    /** Sets what one of this block's rows shares with one of another block. */
    public void copyRow(int index, RowBlock source, int sourceIndex) {
        Records.copy(source.row(sourceIndex), source.slice(), source.record(sourceIndex), slice(), record(index));
        if (slice().table().isCollisionFree()) {
            Memory.copy(source.owner(sourceIndex), owner(index), OWNER_BYTES);
        }
    }

    /** Drops the ids of an exact table that have expired once this turn is over, or were never used. One that waits keeps only its usage, if {@code waiting} is set. */
    public void keepAlive(long turn, boolean waiting) {
        RowFormat format = slice().format();
        if (!format.hasUsage()) {
            return;
        }
        Retention retention = slice().table().retention();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            boolean hasWeights = Usage.hasWeights(format, record(i));
            if (!Usage.isAlive(retention, format, record(i), turn) || !(hasWeights || waiting)) {
                continue;
            }
            if (!hasWeights) {
                Memory.clear(record(i), format.usesOffset());
            }
            if (kept < i) {
                Memory.setLong(rows.address(), kept, row(i));
                Memory.copy(record(i), record(kept), recordBytes);
            }
            kept++;
        }
        count = kept;
    }

    /** Becomes the same as another block. */
    public void copyFrom(RowBlock source) {
        reset(source.slice());
        count = source.count;
        rows().onHost().copyFrom(source.rows().onHost());
        records().onHost().copyFrom(source.records().onHost());
        owners().onHost().copyFrom(source.owners().onHost());
    }

    /** Becomes the part of another block that falls into a slice, which has no more columns and no more state. */
    public void cutFrom(RowBlock source, TableSlice part) {
        reset(part);
        for (int i = 0; i < source.count; i++) {
            if (part.holds(source.row(i))) {
                copyRow(add(source.row(i)), source, i);
            }
        }
    }
}
