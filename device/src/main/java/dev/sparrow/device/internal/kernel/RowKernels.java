package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.InitialValues;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;

/** Makes and moves whole rows. */
final class RowKernels {
    private static final int ROWS_PER_PART = 512;

    private static final long CACHE_LINE = 64;

    private RowKernels() {}

    static Task init(Op.InitRows op) {
        RowList rows = op.rows();
        InitialValues[] values = op.layout().tables().stream()
                .map(slice -> InitialValues.of(op.seed(), slice.table()))
                .toArray(InitialValues[]::new);
        return Task.rows(rows, values.length, ROWS_PER_PART, (table, from, to, scratch) -> {
            TableSlice slice = op.layout().tables().get(table);

            RowFormat format = slice.format();
            scratch.keep(touch(rows.addresses().address(), from, to, format.recordWords()));
            for (int entry = from; entry < to; entry++) {
                if (format.hasUsage()) {
                    Usage.set(format, rows.address(entry), 0, 0);
                } else {
                    values[table].fillRecord(rows.row(entry), slice.columnOffset(), format, rows.address(entry));
                }
            }
        });
    }

    static Task move(Op.MoveRows op) {
        RowMoves moves = op.moves();
        return Task.rows(moves.from(), op.tables().size(), ROWS_PER_PART, (table, from, to, scratch) -> {
            int words = op.tables().get(table).format().recordWords();
            scratch.keep(touch(moves.from().addresses().address(), from, to, words));
            for (int entry = from; entry < to; entry++) {
                Lanes.copy(moves.from().address(entry), moves.target(entry), words);
            }
        });
    }

    static void copyEntries(Op.CopyEntries op) {
        RowList from = op.from();
        for (int table : op.tables()) {
            op.to().setRange(table, from.start(table), from.end(table));
            for (int entry = from.start(table); entry < from.end(table); entry++) {
                op.to().set(entry, from.row(entry), from.address(entry));
            }
        }
    }

    /** Brings rows of so many words into the cache. So tight a loop has many misses under way at once. */
    static int touch(long addresses, int from, int to, int words) {
        long last = (words - 1L) * RowFormat.WORD_BYTES;
        long offset = 0;
        int bits = 0;
        for (; offset + 7 * CACHE_LINE <= last; offset += 8 * CACHE_LINE) {
            bits |= touchEightLines(addresses, from, to, offset, Math.min(offset + 8 * CACHE_LINE, last));
        }
        boolean done = offset > 0 && offset >= last;
        for (; !done && offset < last + CACHE_LINE; offset += 2 * CACHE_LINE) {
            bits |= touchTwoLines(addresses, from, to, Math.min(offset, last), Math.min(offset + CACHE_LINE, last));
        }
        return bits;
    }

    /** A row need not start a line, so it may reach into a ninth. */
    private static int touchEightLines(long addresses, int from, int to, long first, long ninth) {
        int bits = 0;
        for (int entry = from; entry < to; entry++) {
            long row = Memory.longAt(addresses, entry);
            for (int line = 0; line < 8; line++) {
                bits |= Memory.intAt(row + first + line * CACHE_LINE, 0);
            }
            bits |= Memory.intAt(row + ninth, 0);
        }
        return bits;
    }

    private static int touchTwoLines(long addresses, int from, int to, long first, long second) {
        int bits = 0;
        for (int entry = from; entry < to; entry++) {
            long row = Memory.longAt(addresses, entry);
            bits |= Memory.intAt(row + first, 0) | Memory.intAt(row + second, 0);
        }
        return bits;
    }
}
