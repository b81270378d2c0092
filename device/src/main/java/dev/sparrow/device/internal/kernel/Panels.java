package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;

/**
 * The right side of a product, as panels: {@link #COLUMNS} columns of some rows, back to back, small enough to stay in
 * the L1 cache. A transposed matrix is turned once for all threads. Of any other, each thread copies a panel when it
 * needs it, which costs little more than the cache misses that it would have had anyway.
 */
final class Panels {
    static final int COLUMNS = 8 * Lanes.COUNT;
    static final int LINE_BYTES = COLUMNS * Float.BYTES;
    static final int MAX_DEPTH = 24 * 1024 / LINE_BYTES;

    private final Matrix source;

    private final int strips;
    private final long turned;

    Panels(Matrix source, Scratch shared) {
        this(source, shared.address(Scratch.Use.RIGHT, floatsFor(source)));
    }

    /** There is room for {@link #floatsFor} at that address. */
    Panels(Matrix source, long turned) {
        this.source = source;
        this.turned = turned;
        strips = stripsOf(source);
    }

    static long floatsFor(Matrix source) {
        return (long) stripsOf(source) * COLUMNS * source.rows();
    }

    /** To run before any panel is asked for. */
    Task pack() {
        int slices = Math.ceilDiv(source.rows(), MAX_DEPTH);
        return new Task(strips * slices, (part, _) -> turn(part / slices * COLUMNS, part % slices * MAX_DEPTH));
    }

    /** The panel with so many rows from {@code firstK} on. It is valid until the next is asked for with this scratch. */
    long panel(int firstColumn, int firstK, int depth, Scratch scratch) {
        if (source.transposed()) {
            return turnedAt(firstColumn, firstK);
        }
        long panel = scratch.address(Scratch.Use.PANEL, (long) MAX_DEPTH * COLUMNS);
        long from = source.address(firstK, firstColumn);
        long stride = (long) source.stride() * Float.BYTES;
        int width = Math.min(COLUMNS, source.columns() - firstColumn);
        if (width == COLUMNS) {
            copyWhole(from, stride, depth, panel);
        } else {
            copyNarrow(from, stride, depth, width, panel);
        }
        return panel;
    }

    private static int stripsOf(Matrix source) {
        return source.transposed() ? Math.ceilDiv(source.columns(), COLUMNS) : 0;
    }

    private long turnedAt(int firstColumn, int k) {
        return turned + ((long) firstColumn * source.rows() + (long) k * COLUMNS) * Float.BYTES;
    }

    private void turn(int firstColumn, int firstK) {
        int depth = Math.min(MAX_DEPTH, source.rows() - firstK);
        int width = Math.min(COLUMNS, source.columns() - firstColumn);
        long panel = turnedAt(firstColumn, firstK);
        clearFrom(width, depth, panel);
        Transposer.transpose(
                source.address(firstK, firstColumn),
                (long) source.stride() * Float.BYTES,
                width,
                depth,
                panel,
                LINE_BYTES);
    }

    private static void copyWhole(long from, long stride, int depth, long panel) {
        long line = panel;
        for (long row = from, end = from + depth * stride; row < end; row += stride, line += LINE_BYTES) {
            for (int column = 0; column < COLUMNS; column += Lanes.COUNT) {
                Lanes.store(line, column, Lanes.load(row, column));
            }
        }
    }

    private static void copyNarrow(long from, long stride, int depth, int width, long panel) {
        clearFrom(width, depth, panel);
        int step = Math.min(width, Lanes.COUNT) == Lanes.COUNT ? Lanes.COUNT : 1;
        for (int next = 0; next < width; next += step) {
            int column = Math.min(next, width - step);
            long line = panel;
            for (long row = from, end = from + depth * stride; row < end; row += stride, line += LINE_BYTES) {
                if (step == 1) {
                    Memory.setInt(line, column, Memory.intAt(row, column));
                } else {
                    Lanes.store(line, column, Lanes.load(row, column));
                }
            }
        }
    }

    /** Unused columns reach no result, but could be slow subnormals. It may clear some before {@code first} too. */
    private static void clearFrom(int first, int depth, long panel) {
        for (int column = Lanes.whole(first); column < COLUMNS; column += Lanes.COUNT) {
            for (int k = 0; k < depth; k++) {
                Lanes.store(panel + (long) k * LINE_BYTES, column, Lanes.all(0));
            }
        }
    }
}
