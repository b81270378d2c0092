package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Some rows of the left side of a product, over some k, packed for tiles. One thread owns it.
 *
 * <p>Behind a ReLU most activations and gradients are zero, and often for all four rows of a tile at once. A tile with
 * enough such k keeps only the others, which leaves every sum as it was.
 */
final class LeftBlock {
    static final int MAX_ROWS = 64;

    private static final int TILES = MAX_ROWS / Tile.ROWS;
    private static final int TILE_FLOATS = Tile.ROWS * Tile.ROW_STRIDE;
    /** The rows in a cache line. */
    private static final int STRIP = 4 * Tile.ROWS;
    /** Skipping is a little slower for each k that remains. */
    private static final float MOST_KEPT = 0.8f;

    private static final int DENSE = -1;

    private final float[] values = new float[TILES * TILE_FLOATS];
    private final int[][] keptLines = new int[TILES][Tile.MAX_DEPTH];
    private final int[] keptCounts = new int[TILES];
    private final float[] kept = new float[TILE_FLOATS];
    private final long[] nonZero = new long[Tile.MAX_DEPTH * Tile.ROWS / Long.SIZE];
    private boolean interleaved;
    private int tiles;
    private int depth;

    void pack(Matrix source, int firstRow, int rows, int firstK, int depth, boolean skipZeros) {
        this.depth = depth;
        interleaved = source.transposed();
        tiles = Math.ceilDiv(rows, Tile.ROWS);
        if (rows % Tile.ROWS != 0) {
            Arrays.fill(values, (tiles - 1) * TILE_FLOATS, tiles * TILE_FLOATS, 0);
        }
        if (interleaved) {
            interleave(source, firstRow, rows, firstK);
        } else {
            for (int row = 0; row < rows; row++) {
                Lanes.read(source.address(firstRow + row, firstK), values, row * Tile.ROW_STRIDE, depth);
            }
        }
        for (int tile = 0; tile < tiles; tile++) {
            keptCounts[tile] = skipZeros ? dropZeros(tile) : DENSE;
        }
    }

    /** Adds this block times one panel to a panel of sums, or replaces them if {@code fresh}. */
    void multiply(float[] panels, int panelAt, float[] sums, int sumsAt, boolean fresh) {
        for (int tile = 0; tile < tiles; tile++) {
            int at = sumsAt + tile * Tile.ROWS * Tile.COLUMNS;
            if (keptCounts[tile] != DENSE) {
                Tile.skipping(
                        values,
                        tile * TILE_FLOATS,
                        keptLines[tile],
                        panels,
                        panelAt,
                        keptCounts[tile],
                        sums,
                        at,
                        fresh);
            } else if (interleaved) {
                Tile.interleaved(values, tile * TILE_FLOATS, panels, panelAt, depth, sums, at, fresh);
            } else {
                Tile.byRows(values, tile * TILE_FLOATS, panels, panelAt, depth, sums, at, fresh);
            }
        }
    }

    private void interleave(Matrix source, int firstRow, int rows, int firstK) {
        int row = 0;
        for (; row + STRIP <= rows; row += STRIP) {
            interleaveStrip(source.address(firstRow + row, firstK), source.stride(), row * Tile.ROW_STRIDE);
        }
        for (; row < rows; row++) {
            long first = source.address(firstRow + row, firstK);
            int at = row / Tile.ROWS * TILE_FLOATS + row % Tile.ROWS;
            for (int k = 0; k < depth; k++) {
                values[at + k * Tile.ROWS] = Memory.floatAt(first, (long) k * source.stride());
            }
        }
    }

    private void interleaveStrip(long first, long stride, int at) {
        for (int k = 0; k < depth; k++) {
            long line = first + k * stride * Float.BYTES;
            tileColumn(line, 0).intoArray(values, at + k * Tile.ROWS);
            tileColumn(line, 1).intoArray(values, at + k * Tile.ROWS + TILE_FLOATS);
            tileColumn(line, 2).intoArray(values, at + k * Tile.ROWS + 2 * TILE_FLOATS);
            tileColumn(line, 3).intoArray(values, at + k * Tile.ROWS + 3 * TILE_FLOATS);
        }
    }

    private static FloatVector tileColumn(long line, long tile) {
        return FloatVector.fromMemorySegment(
                Tile.COLUMN, Memory.ALL, line + tile * Tile.ROWS * Float.BYTES, ByteOrder.nativeOrder());
    }

    /** Returns how many k the tile keeps, or {@link #DENSE} if it was left as it is. */
    private int dropZeros(int tile) {
        int at = tile * TILE_FLOATS;
        int kStride = interleaved ? Tile.ROWS : 1;
        int length = depth * kStride;
        int words = Math.ceilDiv(length, Long.SIZE);
        int count = 0;
        for (int word = 0; word < words; word++) {
            int first = word * Long.SIZE;
            long bits = interleaved ? nonZeroColumns(at + first) : nonZeroInAnyRow(at + first);
            nonZero[word] = length - first < Long.SIZE ? bits & ((1L << length) - 1) : bits;
            count += Long.bitCount(nonZero[word]);
        }
        if (count > MOST_KEPT * depth) {
            return DENSE;
        }
        gather(at, words, Tile.COLUMNS / kStride, interleaved ? 1 : Tile.ROW_STRIDE, keptLines[tile]);
        System.arraycopy(kept, 0, values, at, count * Tile.ROWS);
        return count;
    }

    /** A bit for the first float of each k that has a value. */
    private long nonZeroColumns(int at) {
        long bits = 0;
        for (int i = 0; i < Long.SIZE; i += Lanes.COUNT) {
            bits |= Lanes.load(values, at + i).compare(VectorOperators.NE, 0f).toLong() << i;
        }
        bits |= bits >>> 2;
        return (bits | bits >>> 1) & 0x1111111111111111L;
    }

    private long nonZeroInAnyRow(int at) {
        long bits = 0;
        for (int i = 0; i < Long.SIZE; i += Lanes.COUNT) {
            FloatVector upper = Lanes.load(values, at + i)
                    .abs()
                    .add(Lanes.load(values, at + i + Tile.ROW_STRIDE).abs());
            FloatVector lower = Lanes.load(values, at + i + 2 * Tile.ROW_STRIDE)
                    .abs()
                    .add(Lanes.load(values, at + i + 3 * Tile.ROW_STRIDE).abs());
            bits |= upper.add(lower).compare(VectorOperators.NE, 0f).toLong() << i;
        }
        return bits;
    }

    private void gather(int at, int words, int lineScale, int rowStride, int[] lines) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            for (long bits = nonZero[word]; bits != 0; bits &= bits - 1) {
                int place = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                for (int row = 0; row < Tile.ROWS; row++) {
                    kept[count * Tile.ROWS + row] = values[at + place + row * rowStride];
                }
                lines[count++] = place * lineScale;
            }
        }
    }
}
