package dev.sparrow.device.internal.kernel;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.TableMemory;
import java.util.List;

/** Reads and sets the bits of one {@link TableMemory}. */
final class TableBits {
    private static final int WRITTEN = 0;
    private static final int CHANGED = 1;

    private final TableMemory memory;
    private final long firstRow;
    private final long recordBytes;
    private final long bits;

    TableBits(TableMemory memory) {
        this.memory = memory;
        firstRow = memory.slice().rowOffset();
        recordBytes = memory.slice().recordBytes();
        bits = memory.bits().address();
    }

    static Task mark(Op.MarkRows op) {
        List<Integer> tables = List.copyOf(op.tables().keySet());
        return new Task(tables.size(), (part, _) -> {
            int table = tables.get(part);
            new TableBits(requireNonNull(op.tables().get(table)))
                    .mark(
                            op.rows().rows().address(),
                            op.rows().start(table),
                            op.rows().end(table),
                            op.changed());
        });
    }

    static void takeChanges(Op.TakeChanges op) {
        long bits = op.table().bits().address();
        Buffer changedWords = op.table().changedWords();
        for (long index = 0; index < changedWords.bytes() / Long.BYTES; index++) {
            for (long left = Memory.longAt(changedWords.address(), index); left != 0; left &= left - 1) {
                long word = index * Long.SIZE + Long.numberOfTrailingZeros(left);
                if (op.words().bytes() > 0) {
                    or(op.words().address(), word, Memory.longAt(bits, 2 * word + CHANGED));
                    or(op.usedWords().address(), index, 1L << word);
                }
                Memory.setLong(bits, 2 * word + CHANGED, 0);
            }
        }
        Memory.clear(changedWords.address(), changedWords.bytes());
    }

    /** Gives this table's distinct rows their addresses, and lists those that were never written and those that are not marked as changed. */
    void resolve(int table, RowList distinct, RowList unwritten, RowList unmarked) {
        int start = distinct.start(table);
        int end = distinct.end(table);
        long rows = distinct.rows().address();
        long addresses = distinct.addresses().address();
        long newRows = unwritten.rows().address();
        long unmarkedRows = unmarked.rows().address();
        // In passes: a store whose place hangs on a bit would make each cache miss wait for the one before.
        touchBits(rows, start, end, addresses);
        int unmarkedEnd = end - readBits(rows, start, end, addresses);
        int next = listWith(0, rows, addresses, start, end, newRows, start);
        unwritten.setRange(table, start, next);
        long skipped = (long) start * Long.BYTES;
        Memory.copy(newRows + skipped, unmarkedRows + skipped, (long) (next - start) * Long.BYTES);
        if (next < unmarkedEnd) {
            listWith(1 << WRITTEN, rows, addresses, start, end, unmarkedRows, next);
        }
        unmarked.setCount(table, unmarkedEnd - start);
        // Only an unwritten row may lack a place.
        for (int entry = start; entry < next; entry++) {
            unwritten.setAddress(entry, memory.addressOf(Memory.longAt(newRows, entry)));
        }
        toAddresses(rows, start, end, addresses);
    }

    /** As {@link #resolve}, for some of the table's entries while other threads do the rest. It lists no unmarked rows. */
    void resolveShared(int table, RowList list, int from, int to, RowList unwritten) {
        long rows = list.rows().address();
        long addresses = list.addresses().address();
        touchBits(rows, from, to, addresses);
        if (!areAllWritten(rows, from, to)) {
            synchronized (memory) {
                for (int entry = from; entry < to; entry++) {
                    if (writtenBit(list.row(entry)) == 0) {
                        unwritten.append(table, list.row(entry), memory.addressOf(list.row(entry)));
                    }
                }
            }
        }
        toAddresses(rows, from, to, addresses);
    }

    private boolean areAllWritten(long rows, int from, int to) {
        long all = 1;
        for (int entry = from; entry < to; entry++) {
            all &= writtenBit(Memory.longAt(rows, entry));
        }
        return all != 0;
    }

    private long writtenBit(long row) {
        long index = row - firstRow;
        return (Memory.longAt(bits, 2 * (index >>> 6) + WRITTEN) >>> index) & 1;
    }

    private void mark(long rows, int from, int to, boolean changed) {
        long changedWords = memory.changedWords().address();
        long change = changed ? 1 : 0;
        for (int entry = from; entry < to; entry++) {
            long index = Memory.longAt(rows, entry) - firstRow;
            long word = index >>> 6;
            or(bits, 2 * word + WRITTEN, 1L << index);
            or(bits, 2 * word + CHANGED, change << index);
            or(changedWords, word >>> 6, change << word);
        }
    }

    /** So tight a loop has many cache misses under way at once. It leaves something in {@code spare}, or the JIT would drop it. */
    private void touchBits(long rows, int from, int to, long spare) {
        long first = bits;
        int seen = 0;
        for (int entry = from; entry < to; entry++) {
            seen |= Memory.intAt(first, (Memory.longAt(rows, entry) - firstRow) >>> 4 & -4);
        }
        long places = memory.places().address();
        for (int entry = memory.hasPlaces() ? from : to; entry < to; entry++) {
            seen |= Memory.intAt(places, Memory.longAt(rows, entry) - firstRow);
        }
        if (from < to) {
            Memory.setLong(spare, from, seen);
        }
    }

    /** Gives each row its two bits, and returns how many rows have changed. */
    private int readBits(long rows, int from, int to, long target) {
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
        long first = memory.records().address();
        long places = memory.places().address();
        boolean hasPlaces = memory.hasPlaces();
        for (int entry = from; entry < to; entry++) {
            long index = Memory.longAt(rows, entry) - firstRow;
            Memory.setLong(
                    addresses, entry, first + (hasPlaces ? Memory.intAt(places, index) - 1L : index) * recordBytes);
        }
    }

    private static void or(long array, long index, long mask) {
        Memory.setLong(array, index, Memory.longAt(array, index) | mask);
    }
}
