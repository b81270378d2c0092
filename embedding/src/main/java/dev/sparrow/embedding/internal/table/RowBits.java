package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;

/** A set of a slice's rows: a bit for each, and one for each word that may have any, so that finding a few takes no scan. */
final class RowBits {
    static final long NONE = -1;

    private final long firstRow;
    private final long words;
    private final long bits;
    private final long usedWords;

    RowBits(TableSlice slice, Device device) {
        firstRow = slice.rowOffset();
        words = Math.ceilDiv(slice.rows(), Long.SIZE);
        bits = device.allocateHost(words * Long.BYTES).address();
        usedWords =
                device.allocateHost(Math.ceilDiv(words, Long.SIZE) * Long.BYTES).address();
    }

    void add(long row) {
        long word = (row - firstRow) >>> 6;
        Memory.setLong(bits, word, Memory.longAt(bits, word) | 1L << (row - firstRow));
        Memory.setLong(usedWords, word >>> 6, Memory.longAt(usedWords, word >>> 6) | 1L << word);
    }

    /** Adds the rows that have changed in the slice's memory, and takes those as unchanged. */
    Op takeChangesOf(TableMemory table) {
        return new Op.TakeChanges(
                table,
                new Buffer(bits, words * Long.BYTES),
                new Buffer(usedWords, table.changedWords().bytes()));
    }

    /** Returns whether it had the row. */
    boolean remove(long row) {
        long word = (row - firstRow) >>> 6;
        long before = Memory.longAt(bits, word);
        long after = before & ~(1L << (row - firstRow));
        if (after == before) {
            return false;
        }
        Memory.setLong(bits, word, after);
        if (after == 0) {
            Memory.setLong(usedWords, word >>> 6, Memory.longAt(usedWords, word >>> 6) & ~(1L << word));
        }
        return true;
    }

    /** Removes the first row, or gives {@link #NONE}. There is none before {@code from}. */
    long removeFirst(long from) {
        long word = nextSet(usedWords, Math.max(0, from - firstRow) >>> 6, words);
        if (word == words) {
            return NONE;
        }
        long row = firstRow + (word << 6) + Long.numberOfTrailingZeros(Memory.longAt(bits, word));
        remove(row);
        return row;
    }

    /** The first bit from this one on that is set in an array of longs, or else the end. */
    private static long nextSet(long array, long from, long end) {
        for (long bit = from; bit < end; bit = (bit | 63) + 1) {
            long found = Memory.longAt(array, bit >>> 6) >>> bit;
            if (found != 0) {
                return bit + Long.numberOfTrailingZeros(found);
            }
        }
        return end;
    }
}
