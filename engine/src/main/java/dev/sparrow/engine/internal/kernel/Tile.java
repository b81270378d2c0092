package dev.sparrow.engine.internal.kernel;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The register tile of every product: {@code c += a × b} for 4 rows by 2 vectors, summed in order of k. Both {@code b}
 * and {@code c} are panels, with {@link #COLUMNS} floats to a line. A {@code fresh} tile starts from zero.
 *
 * <p>C2 loads all operands of an iteration before it multiplies, so a tile needs registers for its sums and all its
 * operands at once. Of AVX2's sixteen this shape takes fourteen; 6 by 2 spills and runs at less than half the speed.
 * The methods differ only in their strides, which have to be constants for the range checks to leave the loop.
 */
final class Tile {
    static final int ROWS = 4;
    static final int COLUMNS = 2 * Lanes.COUNT;
    /** A panel of 32 KiB. One half the size would stay in the L1 cache, but its shorter loops cost more than that saves. */
    static final int MAX_DEPTH = 8192 / COLUMNS;
    /** No power of two, so that the rows fall into different cache sets. */
    static final int ROW_STRIDE = MAX_DEPTH + 16;

    /** A tile's rows at one k. */
    static final VectorSpecies<Float> COLUMN = FloatVector.SPECIES_128;

    private static final VectorSpecies<Float> SPECIES = Lanes.SPECIES;
    private static final int LANES = Lanes.COUNT;
    private static final float[] ZEROS = new float[ROWS * COLUMNS];

    private Tile() {}

    /** {@code a} holds rows that lie {@link #ROW_STRIDE} apart. */
    static void byRows(float[] a, int aAt, float[] b, int bAt, int depth, float[] c, int cAt, boolean fresh) {
        float[] start = fresh ? ZEROS : c;
        int startAt = fresh ? 0 : cAt;
        FloatVector low0 = FloatVector.fromArray(SPECIES, start, startAt);
        FloatVector high0 = FloatVector.fromArray(SPECIES, start, startAt + LANES);
        FloatVector low1 = FloatVector.fromArray(SPECIES, start, startAt + COLUMNS);
        FloatVector high1 = FloatVector.fromArray(SPECIES, start, startAt + COLUMNS + LANES);
        FloatVector low2 = FloatVector.fromArray(SPECIES, start, startAt + 2 * COLUMNS);
        FloatVector high2 = FloatVector.fromArray(SPECIES, start, startAt + 2 * COLUMNS + LANES);
        FloatVector low3 = FloatVector.fromArray(SPECIES, start, startAt + 3 * COLUMNS);
        FloatVector high3 = FloatVector.fromArray(SPECIES, start, startAt + 3 * COLUMNS + LANES);
        for (int k = 0; k < depth; k++) {
            int line = bAt + k * COLUMNS;
            FloatVector bLow = FloatVector.fromArray(SPECIES, b, line);
            FloatVector bHigh = FloatVector.fromArray(SPECIES, b, line + LANES);
            FloatVector a0 = FloatVector.broadcast(SPECIES, a[aAt + k]);
            FloatVector a1 = FloatVector.broadcast(SPECIES, a[aAt + k + ROW_STRIDE]);
            FloatVector a2 = FloatVector.broadcast(SPECIES, a[aAt + k + 2 * ROW_STRIDE]);
            FloatVector a3 = FloatVector.broadcast(SPECIES, a[aAt + k + 3 * ROW_STRIDE]);
            low0 = a0.fma(bLow, low0);
            high0 = a0.fma(bHigh, high0);
            low1 = a1.fma(bLow, low1);
            high1 = a1.fma(bHigh, high1);
            low2 = a2.fma(bLow, low2);
            high2 = a2.fma(bHigh, high2);
            low3 = a3.fma(bLow, low3);
            high3 = a3.fma(bHigh, high3);
        }
        low0.intoArray(c, cAt);
        high0.intoArray(c, cAt + LANES);
        low1.intoArray(c, cAt + COLUMNS);
        high1.intoArray(c, cAt + COLUMNS + LANES);
        low2.intoArray(c, cAt + 2 * COLUMNS);
        high2.intoArray(c, cAt + 2 * COLUMNS + LANES);
        low3.intoArray(c, cAt + 3 * COLUMNS);
        high3.intoArray(c, cAt + 3 * COLUMNS + LANES);
    }

    /** {@code a} holds {@link #ROWS} floats for each k. */
    static void interleaved(float[] a, int aAt, float[] b, int bAt, int depth, float[] c, int cAt, boolean fresh) {
        float[] start = fresh ? ZEROS : c;
        int startAt = fresh ? 0 : cAt;
        FloatVector low0 = FloatVector.fromArray(SPECIES, start, startAt);
        FloatVector high0 = FloatVector.fromArray(SPECIES, start, startAt + LANES);
        FloatVector low1 = FloatVector.fromArray(SPECIES, start, startAt + COLUMNS);
        FloatVector high1 = FloatVector.fromArray(SPECIES, start, startAt + COLUMNS + LANES);
        FloatVector low2 = FloatVector.fromArray(SPECIES, start, startAt + 2 * COLUMNS);
        FloatVector high2 = FloatVector.fromArray(SPECIES, start, startAt + 2 * COLUMNS + LANES);
        FloatVector low3 = FloatVector.fromArray(SPECIES, start, startAt + 3 * COLUMNS);
        FloatVector high3 = FloatVector.fromArray(SPECIES, start, startAt + 3 * COLUMNS + LANES);
        for (int k = 0; k < depth; k++) {
            int line = bAt + k * COLUMNS;
            FloatVector bLow = FloatVector.fromArray(SPECIES, b, line);
            FloatVector bHigh = FloatVector.fromArray(SPECIES, b, line + LANES);
            FloatVector a0 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS]);
            FloatVector a1 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS + 1]);
            FloatVector a2 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS + 2]);
            FloatVector a3 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS + 3]);
            low0 = a0.fma(bLow, low0);
            high0 = a0.fma(bHigh, high0);
            low1 = a1.fma(bLow, low1);
            high1 = a1.fma(bHigh, high1);
            low2 = a2.fma(bLow, low2);
            high2 = a2.fma(bHigh, high2);
            low3 = a3.fma(bLow, low3);
            high3 = a3.fma(bHigh, high3);
        }
        low0.intoArray(c, cAt);
        high0.intoArray(c, cAt + LANES);
        low1.intoArray(c, cAt + COLUMNS);
        high1.intoArray(c, cAt + COLUMNS + LANES);
        low2.intoArray(c, cAt + 2 * COLUMNS);
        high2.intoArray(c, cAt + 2 * COLUMNS + LANES);
        low3.intoArray(c, cAt + 3 * COLUMNS);
        high3.intoArray(c, cAt + 3 * COLUMNS + LANES);
    }

    /** As {@link #interleaved}, for only some lines of the panel: those at the offsets in {@code lines}. */
    static void skipping(
            float[] a, int aAt, int[] lines, float[] b, int bAt, int depth, float[] c, int cAt, boolean fresh) {
        float[] start = fresh ? ZEROS : c;
        int startAt = fresh ? 0 : cAt;
        FloatVector low0 = FloatVector.fromArray(SPECIES, start, startAt);
        FloatVector high0 = FloatVector.fromArray(SPECIES, start, startAt + LANES);
        FloatVector low1 = FloatVector.fromArray(SPECIES, start, startAt + COLUMNS);
        FloatVector high1 = FloatVector.fromArray(SPECIES, start, startAt + COLUMNS + LANES);
        FloatVector low2 = FloatVector.fromArray(SPECIES, start, startAt + 2 * COLUMNS);
        FloatVector high2 = FloatVector.fromArray(SPECIES, start, startAt + 2 * COLUMNS + LANES);
        FloatVector low3 = FloatVector.fromArray(SPECIES, start, startAt + 3 * COLUMNS);
        FloatVector high3 = FloatVector.fromArray(SPECIES, start, startAt + 3 * COLUMNS + LANES);
        for (int k = 0; k < depth; k++) {
            int line = bAt + lines[k];
            FloatVector bLow = FloatVector.fromArray(SPECIES, b, line);
            FloatVector bHigh = FloatVector.fromArray(SPECIES, b, line + LANES);
            FloatVector a0 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS]);
            FloatVector a1 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS + 1]);
            FloatVector a2 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS + 2]);
            FloatVector a3 = FloatVector.broadcast(SPECIES, a[aAt + k * ROWS + 3]);
            low0 = a0.fma(bLow, low0);
            high0 = a0.fma(bHigh, high0);
            low1 = a1.fma(bLow, low1);
            high1 = a1.fma(bHigh, high1);
            low2 = a2.fma(bLow, low2);
            high2 = a2.fma(bHigh, high2);
            low3 = a3.fma(bLow, low3);
            high3 = a3.fma(bHigh, high3);
        }
        low0.intoArray(c, cAt);
        high0.intoArray(c, cAt + LANES);
        low1.intoArray(c, cAt + COLUMNS);
        high1.intoArray(c, cAt + COLUMNS + LANES);
        low2.intoArray(c, cAt + 2 * COLUMNS);
        high2.intoArray(c, cAt + 2 * COLUMNS + LANES);
        low3.intoArray(c, cAt + 3 * COLUMNS);
        high3.intoArray(c, cAt + 3 * COLUMNS + LANES);
    }
}
