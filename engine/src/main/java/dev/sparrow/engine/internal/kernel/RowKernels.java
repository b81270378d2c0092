package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.RowMoves;
import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.hash.InitialValues;
import dev.sparrow.engine.internal.memory.Memory;

/** Makes and moves whole rows. */
final class RowKernels {
    private static final int ROWS_PER_PART = 512;

    private static final long CACHE_LINE = 64;

    private RowKernels() {}

    static Task init(Op.InitRows op) {
        RowList rows = op.rows();
        return Task.rows(rows, op.layout().tables().size(), ROWS_PER_PART, (table, from, to, scratch) -> {
            TableSlice slice = op.layout().tables().get(table);
            InitialValues values = InitialValues.of(op.seed(), slice.table());
            int recordFloats = slice.recordBytes() / Float.BYTES;
            scratch.keep(touch(rows.addresses().address(), from, to, recordFloats));
            for (int entry = from; entry < to; entry++) {
                long address = rows.address(entry);
                values.fill(rows.row(entry), slice.columnOffset(), slice.columns(), address);
                for (int state = slice.columns(); state < recordFloats; state++) {
                    Memory.setFloat(address, state, 0);
                }
            }
        });
    }

    static Task move(Op.MoveRows op) {
        RowMoves moves = op.moves();
        return Task.rows(moves.from(), op.tables().size(), ROWS_PER_PART, (table, from, to, scratch) -> {
            int recordBytes = op.tables().get(table).recordBytes();
            scratch.keep(touch(moves.from().addresses().address(), from, to, recordBytes / Float.BYTES));
            for (int entry = from; entry < to; entry++) {
                Lanes.copy(moves.from().address(entry), moves.target(entry), recordBytes / Float.BYTES);
            }
        });
    }

    /** Brings rows of so many floats into the cache. So tight a loop has many misses under way at once. */
    static int touch(long addresses, int from, int to, int floats) {
        long last = (floats - 1L) * Float.BYTES;
        int bits = 0;
        if (last <= CACHE_LINE) {
            for (int entry = from; entry < to; entry++) {
                long row = Memory.longAt(addresses, entry);
                bits |= Memory.intAt(row, 0) | Memory.intAt(row + last, 0);
            }
            return bits;
        }
        long line = Lanes.opaque(CACHE_LINE);
        for (int entry = from; entry < to; entry++) {
            long at = Memory.longAt(addresses, entry);
            long end = at + last;
            for (; at + 3 * CACHE_LINE < end; at += 4 * line) {
                bits |= Memory.intAt(at, 0)
                        | Memory.intAt(at + CACHE_LINE, 0)
                        | Memory.intAt(at + 2 * CACHE_LINE, 0)
                        | Memory.intAt(at + 3 * CACHE_LINE, 0);
            }
            for (; at < end; at += line) {
                bits |= Memory.intAt(at, 0);
            }
            bits |= Memory.intAt(end, 0);
        }
        return bits;
    }
}
