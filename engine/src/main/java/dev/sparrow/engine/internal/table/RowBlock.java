package dev.sparrow.engine.internal.table;

import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;

/**
 * Some rows of one table in host memory, on their way to or from a file. Its owner leaves it alone while the
 * operations that use it run.
 */
public final class RowBlock {
    private static final int MAX_ROWS = 16_384;
    private static final int RECORD_ROOM = 1 << 20;

    private final Buffer count;
    private final Buffer rows;
    private final Buffer records;
    private final Buffer inTable;
    private final Buffer inBlock;

    public RowBlock(LongFunction<Buffer> hostAllocator) {
        count = hostAllocator.apply(Integer.BYTES);
        rows = hostAllocator.apply(MAX_ROWS * Long.BYTES);
        records = hostAllocator.apply(RECORD_ROOM);
        inTable = hostAllocator.apply(MAX_ROWS * Long.BYTES);
        inBlock = hostAllocator.apply(MAX_ROWS * Long.BYTES);
    }

    /** How many records of this size a block holds. */
    public static int capacity(int recordBytes) {
        return Math.min(MAX_ROWS, RECORD_ROOM / recordBytes);
    }

    public int count() {
        return Memory.intAt(count.address(), 0);
    }

    public void setCount(int value) {
        Memory.setInt(count.address(), 0, Objects.checkIndex(value, MAX_ROWS + 1));
    }

    public long row(int index) {
        return Memory.longAt(rows.address(), index);
    }

    /** The global row numbers, as longs. */
    public Buffer rows() {
        return rows.slice(0, (long) count() * Long.BYTES);
    }

    /** The records, back to back. */
    public Buffer records(int recordBytes) {
        return records.slice(0, (long) count() * recordBytes);
    }

    List<Op> readFrom(MemoryTable table, long firstRow) {
        int recordBytes = table.slice().recordBytes();
        var list = new Op.Host(1, _ -> {
            int found = 0;
            for (long row = table.nextWritten(firstRow);
                    row >= 0 && found < capacity(recordBytes);
                    row = table.nextWritten(row + 1)) {
                Memory.setLong(rows.address(), found++, row);
            }
            setCount(found);
            pairAddresses(table);
        });
        return List.of(list, new Op.MoveRows(count, inTable, inBlock, recordBytes));
    }

    List<Op> writeTo(MemoryTable table) {
        var list = new Op.Host(1, _ -> {
            pairAddresses(table);
            for (int i = 0; i < count(); i++) {
                table.markWritten(row(i));
            }
        });
        return List.of(
                list, new Op.MoveRows(count, inBlock, inTable, table.slice().recordBytes()));
    }

    private void pairAddresses(MemoryTable table) {
        TableSlice slice = table.slice();
        long first = records(slice.recordBytes()).address();
        for (int i = 0; i < count(); i++) {
            Objects.checkIndex(row(i) - slice.rowOffset(), slice.rows());
            Memory.setLong(inTable.address(), i, table.addressOf(row(i)));
            Memory.setLong(inBlock.address(), i, first + (long) i * slice.recordBytes());
        }
    }

    /** Takes over another block's rows. Records are cut short or filled up with zeros, which drops or adds state. */
    public void copyFrom(RowBlock source, int sourceRecordBytes, int recordBytes) {
        setCount(source.count());
        Memory.copy(source.rows.address(), rows.address(), rows().bytes());
        long from = source.records(sourceRecordBytes).address();
        Buffer to = records(recordBytes);
        Memory.clear(to.address(), to.bytes());
        for (int i = 0; i < count(); i++) {
            Memory.copy(
                    from + (long) i * sourceRecordBytes,
                    to.address() + (long) i * recordBytes,
                    Math.min(sourceRecordBytes, recordBytes));
        }
    }
}
