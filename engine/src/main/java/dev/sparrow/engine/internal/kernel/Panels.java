package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.Arrays;

/** The right side of a product, copied into strips of {@link Tile#COLUMNS} columns that a tile reads front to back. */
final class Panels {
    private static final int LINES_PER_PART = 32;

    private final Matrix source;
    private final int depth;
    private final int count;
    private final float[] values;

    Panels(Matrix source, Scratch shared) {
        this.source = source;
        depth = source.rows();
        count = Math.ceilDiv(source.columns(), Tile.COLUMNS);
        values = shared.floats(Scratch.Use.RIGHT, Math.multiplyExact(count * Tile.COLUMNS, depth));
    }

    /** Copies one line across panels that have this many lines each. It fills up the last panel's columns. */
    static void readLine(float[] panels, int line, int lines, int columns, float[] target) {
        for (int column = 0; column < columns; column += Tile.COLUMNS) {
            int from = column * lines + line * Tile.COLUMNS;
            Lanes.load(panels, from).intoArray(target, column);
            Lanes.load(panels, from + Lanes.COUNT).intoArray(target, column + Lanes.COUNT);
        }
    }

    float[] values() {
        return values;
    }

    /** Where line {@code k} of the panel that starts at this column lies. */
    int offset(int firstColumn, int k) {
        return firstColumn * depth + k * Tile.COLUMNS;
    }

    /** The unused columns of a last panel are cleared: they reach no result, but could be slow subnormals. */
    Task pack() {
        return source.transposed()
                ? new Task(count, (panel, _) -> packColumns(panel * Tile.COLUMNS))
                : Task.ranges(depth, LINES_PER_PART, (from, to, _) -> packLines(from, to));
    }

    private void packLines(int from, int to) {
        int whole = source.columns() & -Tile.COLUMNS;
        for (int first = 0; first < whole; first += Tile.COLUMNS) {
            packWholeLines(source.address(from, first), to - from, offset(first, from));
        }
        if (whole < source.columns()) {
            Arrays.fill(values, offset(whole, from), offset(whole, to), 0);
            for (int k = from; k < to; k++) {
                Lanes.read(source.address(k, whole), values, offset(whole, k), source.columns() - whole);
            }
        }
    }

    private void packWholeLines(long first, int lines, int at) {
        long stride = source.stride();
        for (int k = 0; k < lines; k++) {
            Lanes.load(first, k * stride).intoArray(values, at + k * Tile.COLUMNS);
            Lanes.load(first, k * stride + Lanes.COUNT).intoArray(values, at + k * Tile.COLUMNS + Lanes.COUNT);
        }
    }

    private void packColumns(int first) {
        int width = Math.min(Tile.COLUMNS, source.columns() - first);
        if (width < Tile.COLUMNS) {
            Arrays.fill(values, offset(first, 0), offset(first, depth), 0);
        }
        for (int k = 0; k < depth; k += Tile.MAX_DEPTH) {
            for (int column = 0; column < width; column++) {
                packColumn(
                        source.address(k, first + column),
                        Math.min(Tile.MAX_DEPTH, depth - k),
                        offset(first, k) + column);
            }
        }
    }

    private void packColumn(long first, int lines, int at) {
        for (int k = 0; k < lines; k++) {
            values[at + k * Tile.COLUMNS] = Memory.floatAt(first, k);
        }
    }
}
