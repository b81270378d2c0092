package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** The pairwise dot products of each example as one small product on tiles, for scoring fewer examples than fill the lanes. */
final class TiledInteraction {
    private static final int EXAMPLES_PER_PART = 32;

    private final Op.Interact op;
    private final int count;
    private final int dim;
    private final int paddedRows;
    private final int firstProduct;

    TiledInteraction(Op.Interact op) {
        this.op = op;
        dim = op.dim();
        count = op.vectors().columns() / dim;
        paddedRows = Math.ceilDiv(count, Tile.ROWS) * Tile.ROWS;
        firstProduct = op.leadingDense() ? dim : 0;
    }

    Task forward() {
        return Task.ranges(op.vectors().rows(), EXAMPLES_PER_PART, this::forward);
    }

    private void forward(int from, int to, Scratch scratch) {
        int stride = Math.ceilDiv(count, Tile.COLUMNS) * Tile.COLUMNS;
        float[] left = cleared(scratch, Scratch.Use.LEFT, paddedRows * dim);
        float[] right = cleared(scratch, Scratch.Use.RIGHT, stride * dim);
        float[] products = scratch.floats(Scratch.Use.PRODUCT, paddedRows * stride + Tile.COLUMNS);
        float[] line = scratch.floats(Scratch.Use.LINE, op.result().columns() + Tile.COLUMNS);
        for (int example = from; example < to; example++) {
            interleave(op.vectors().address(example, 0), left);
            widen(left, right);

            multiplyUpperHalf(left, right, products);
            Lanes.read(op.vectors().address(example, 0), line, 0, firstProduct);
            collectUpperHalf(products, line);
            Lanes.write(line, 0, op.result().address(example, 0), op.result().columns());
        }
    }

    /** Interleaves the vectors four at a time. The last tile repeats the last vector in its spare rows. */
    private void interleave(long vectors, float[] left) {
        long last = (count - 1L) * dim;
        for (int i = 0; i < count; i += Tile.ROWS) {
            long first = (long) i * dim;
            long second = Math.min(last, first + dim);
            long third = Math.min(last, second + dim);
            long fourth = Math.min(last, third + dim);
            for (int k = 0; k < dim; k++) {
                int at = i * dim + k * Tile.ROWS;
                left[at] = Memory.floatAt(vectors, first + k);
                left[at + 1] = Memory.floatAt(vectors, second + k);
                left[at + 2] = Memory.floatAt(vectors, third + k);
                left[at + 3] = Memory.floatAt(vectors, fourth + k);
            }
        }
    }

    /** The right side is the same vectors, as the columns of panels. */
    private void widen(float[] left, float[] right) {
        for (int i = 0; i < count; i += Tile.ROWS) {
            int at = (i & -Tile.COLUMNS) * dim + i % Tile.COLUMNS;
            for (int k = 0; k < dim; k++) {
                FloatVector.fromArray(Tile.COLUMN, left, i * dim + k * Tile.ROWS)
                        .intoArray(right, at + k * Tile.COLUMNS);
            }
        }
    }

    private void multiplyUpperHalf(float[] left, float[] right, float[] products) {
        for (int row = 0; row < count - 1; row += Tile.ROWS) {
            for (int column = (row + 1) & -Tile.COLUMNS; column < count; column += Tile.COLUMNS) {
                Tile.interleaved(
                        left,
                        row * dim,
                        right,
                        column * dim,
                        dim,
                        products,
                        column * paddedRows + row * Tile.COLUMNS,
                        true);
            }
        }
    }

    /** Copies whole lines of a panel; what one writes too much, the next overwrites. */
    private void collectUpperHalf(float[] products, float[] line) {
        int at = firstProduct;
        for (int i = 0; i < count - 1; i++) {
            for (int j = i + 1; j < count; ) {
                int panel = j & -Tile.COLUMNS;
                int from = panel * paddedRows + i * Tile.COLUMNS + j - panel;
                Lanes.load(products, from).intoArray(line, at);
                Lanes.load(products, from + Lanes.COUNT).intoArray(line, at + Lanes.COUNT);
                int end = Math.min(count, panel + Tile.COLUMNS);
                at += end - j;
                j = end;
            }
        }
    }

    private static float[] cleared(Scratch scratch, Scratch.Use use, int length) {
        float[] array = scratch.floats(use, length);
        Arrays.fill(array, 0, length, 0);
        return array;
    }
}
