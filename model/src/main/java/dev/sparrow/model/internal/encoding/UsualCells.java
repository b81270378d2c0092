package dev.sparrow.model.internal.encoding;

import java.util.Arrays;

/**
 * What the usual cells of a few rows add to their examples: at most a number, and a bag of one id or none. They are worked out a column
 * at a time, which is several times quicker than by rows. All other cells are left to {@link ColumnEncoder#encode}, which would give
 * the same for these. One thread fills it; it is reused.
 */
public final class UsualCells {
    public static final int ROWS = 32;

    /** What a cell adds. One with none of these is not usual. */
    static final int NUMBER = 1;

    static final int BAG = 2;
    static final int ID = 4;

    /** Room for one column's encoder to work in. */
    final double[] values = new double[ROWS];

    final int[] buckets = new int[ROWS];

    /** By row and then by encoder, two longs: the parts with the number's bits, and the id. */
    private long[] entries = {};

    private int encoders;

    /** Makes all cells of so many rows unusual. */
    void clear(int rows, int encoders) {
        this.encoders = encoders;
        if (entries.length < 2 * rows * encoders) {
            entries = new long[2 * rows * encoders];
        }
        Arrays.fill(entries, 0, 2 * rows * encoders, 0);
    }

    int encoders() {
        return encoders;
    }

    int indexOf(int row, int encoder) {
        return 2 * (row * encoders + encoder);
    }

    void set(int row, int encoder, int parts, float number, long id) {
        int index = indexOf(row, encoder);
        entries[index] = (long) Float.floatToRawIntBits(number) << Integer.SIZE | parts;
        entries[index + 1] = id;
    }

    int parts(int index) {
        return (int) entries[index];
    }

    float number(int index) {
        return Float.intBitsToFloat((int) (entries[index] >>> Integer.SIZE));
    }

    long id(int index) {
        return entries[index + 1];
    }
}
