package dev.sparrow.data.internal.infer;

import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.engine.internal.hash.Hashes;

/** Where the cells of some rows of one block stand in its text, so that they can be read a column at a time. */
final class RowChunk {
    private static final int MOST_CELLS = 1 << 17;
    private static final long SAMPLE_KEY = Hashes.text("sample");

    private final int columns;
    private final int capacity;
    private final int[] bounds;
    private final long[] positions;
    private final byte[] groups;
    private final byte[] levels;
    private int size;

    RowChunk(int columns) {
        this.columns = columns;
        capacity = Math.clamp(MOST_CELLS / Math.max(1, columns), 1, Log.BLOCK_ROWS);
        bounds = new int[2 * capacity * columns];
        positions = new long[capacity];
        groups = new byte[capacity];
        levels = new byte[capacity];
    }

    void add(CsvRows row, int[] cells, long position, int group) {
        for (int column = 0, at = 2 * size * columns; column < columns; column++, at += 2) {
            bounds[at] = row.from(cells[column]);
            bounds[at + 1] = row.to(cells[column]);
        }
        positions[size] = position;
        groups[size] = (byte) group;
        levels[size++] = (byte) Long.numberOfLeadingZeros(Hashes.at(SAMPLE_KEY, position));
    }

    void clear() {
        size = 0;
    }

    boolean isFull() {
        return size == capacity;
    }

    int size() {
        return size;
    }

    int from(int row, int column) {
        return bounds[2 * (row * columns + column)];
    }

    int to(int row, int column) {
        return bounds[2 * (row * columns + column) + 1];
    }

    /** The row's number in the log. */
    long position(int row) {
        return positions[row];
    }

    int group(int row) {
        return groups[row];
    }

    /** The row's level in a {@link CellSample}. It comes from a hash, so no period in the log can line up with it. */
    byte level(int row) {
        return levels[row];
    }
}
