package dev.sparrow.device.internal.sparse;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.function.LongFunction;

/**
 * Rows grouped by table. Those of table {@code t} are the {@code counts[t]} entries from {@code starts[t]} on. The
 * counts live in buffers because work is enqueued before they are known.
 *
 * @param rows a long for each entry: its global row number
 * @param addresses a long for each entry: where its record lies
 */
public record RowList(Buffer starts, Buffer counts, Buffer rows, Buffer addresses) {

    public static RowList allocate(LongFunction<Buffer> allocator, int tables, long maxRows) {
        return new RowList(
                allocator.apply((long) tables * Integer.BYTES),
                allocator.apply((long) tables * Integer.BYTES),
                allocator.apply(maxRows * Long.BYTES),
                allocator.apply(maxRows * Long.BYTES));
    }

    public int start(int table) {
        return Memory.intAt(starts.address(), table);
    }

    public int count(int table) {
        return Memory.intAt(counts.address(), table);
    }

    public long row(int entry) {
        return Memory.longAt(rows.address(), entry);
    }

    public long address(int entry) {
        return Memory.longAt(addresses.address(), entry);
    }

    public int end(int table) {
        return start(table) + count(table);
    }

    public void setRange(int table, int start, int end) {
        Memory.setInt(starts.address(), table, start);
        setCount(table, end - start);
    }

    public void set(int entry, long row, long address) {
        Memory.setLong(rows.address(), entry, row);
        setAddress(entry, address);
    }

    public void append(int table, long row, long address) {
        set(end(table), row, address);
        setCount(table, count(table) + 1);
    }

    public void setAddress(int entry, long address) {
        Memory.setLong(addresses.address(), entry, address);
    }

    /** Empties the list of every table. */
    public void clear() {
        Memory.clear(counts.address(), counts.bytes());
    }

    public void setCount(int table, int count) {
        Memory.setInt(counts.address(), table, count);
    }
}
