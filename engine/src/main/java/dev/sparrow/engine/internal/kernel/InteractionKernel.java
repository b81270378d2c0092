package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** The pairwise dot products of each example's vectors, and their gradient, each as one small product on tiles. */
final class InteractionKernel {
    private static final int EXAMPLES_PER_PART = 32;

    private final Op.Interact op;
    private final int count;
    private final int dim;
    private final int paddedRows;
    private final int firstProduct;

    InteractionKernel(Op.Interact op) {
        this.op = op;
        dim = op.dim();
        count = op.vectors().columns() / dim;
        paddedRows = Math.ceilDiv(count, Tile.ROWS) * Tile.ROWS;
        firstProduct = op.leadingDense() ? dim : 0;
    }

    Task forward() {
        return Task.ranges(op.vectors().rows(), EXAMPLES_PER_PART, this::forward);
    }

    Task backward(Matrix resultGradient, Matrix vectorGradient) {
        return Task.ranges(
                op.vectors().rows(),
                EXAMPLES_PER_PART,
                (from, to, scratch) -> backward(resultGradient, vectorGradient, from, to, scratch));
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

    /** The vectors' gradient is the symmetric matrix of the products' gradients, times the vectors. */
    private void backward(Matrix resultGradient, Matrix vectorGradient, int from, int to, Scratch scratch) {
        int stride = Math.ceilDiv(dim, Tile.COLUMNS) * Tile.COLUMNS;
        float[] left = cleared(scratch, Scratch.Use.LEFT, paddedRows * count);
        float[] right = cleared(scratch, Scratch.Use.RIGHT, stride * count);
        float[] sums = scratch.floats(Scratch.Use.PRODUCT, paddedRows * stride);
        float[] line = scratch.floats(Scratch.Use.LINE, stride + resultGradient.columns());

        for (int example = from; example < to; example++) {
            long vectors = op.vectors().address(example, 0);
            Lanes.read(resultGradient.address(example, 0), line, 0, resultGradient.columns());
            for (int top = 0; top < count; top += Tile.ROWS) {
                mirror(line, top, left);
            }
            packVectors(vectors, right);
            multiplyAll(left, right, sums);
            long target = vectorGradient.address(example, 0);
            if (op.leadingDense()) {
                Panels.readLine(sums, 0, paddedRows, dim, line);
                Lanes.add(resultGradient.address(example, 0), line, dim);
                Lanes.writeGated(line, 0, vectors, target, dim);
            }
            storeVectors(sums, op.leadingDense() ? 1 : 0, line, target);
        }
    }

    /** Fills one tile of the symmetric matrix: left of its diagonal block, inside it, and right of it. */
    private void mirror(float[] gradients, int top, float[] left) {
        int at = top * count;
        for (int j = 0; j < top; j++) {
            FloatVector.fromArray(Tile.COLUMN, gradients, pairOf(j, top)).intoArray(left, at + j * Tile.ROWS);
        }
        int bottom = Math.min(count, top + Tile.ROWS);
        for (int i = top; i < bottom; i++) {
            for (int j = i + 1; j < bottom; j++) {
                left[at + j * Tile.ROWS + i - top] = gradients[pairOf(i, j)];
                left[at + i * Tile.ROWS + j - top] = gradients[pairOf(i, j)];
            }
        }
        int first = pairOf(top, 0);
        int second = pairOf(top + 1, 0);
        int third = pairOf(top + 2, 0);
        int fourth = pairOf(top + 3, 0);
        for (int j = bottom; j < count; j++) {
            left[at + j * Tile.ROWS] = gradients[first + j];
            left[at + j * Tile.ROWS + 1] = gradients[second + j];
            left[at + j * Tile.ROWS + 2] = gradients[third + j];
            left[at + j * Tile.ROWS + 3] = gradients[fourth + j];
        }
    }

    /** The place in the result of the product of vectors {@code i < j}. */
    private int pairOf(int i, int j) {
        return firstProduct + ((i * (2 * count - i - 3)) >> 1) + j - 1;
    }

    private void packVectors(long vectors, float[] right) {
        if (dim == Tile.COLUMNS) {
            Lanes.read(vectors, right, 0, count * dim);
            return;
        }
        for (int column = 0; column < dim; column += Tile.COLUMNS) {
            for (int i = 0; i < count; i++) {
                long source = vectors + ((long) i * dim + column) * Float.BYTES;
                Lanes.read(source, right, column * count + i * Tile.COLUMNS, Math.min(Tile.COLUMNS, dim - column));
            }
        }
    }

    private void multiplyAll(float[] left, float[] right, float[] sums) {
        for (int row = 0; row < count; row += Tile.ROWS) {
            for (int column = 0; column < dim; column += Tile.COLUMNS) {
                Tile.interleaved(
                        left,
                        row * count,
                        right,
                        column * count,
                        count,
                        sums,
                        column * paddedRows + row * Tile.COLUMNS,
                        true);
            }
        }
    }

    private void storeVectors(float[] sums, int first, float[] line, long target) {
        if (dim == Tile.COLUMNS) {
            Lanes.write(sums, first * dim, target + (long) first * dim * Float.BYTES, (count - first) * dim);
            return;
        }
        for (int i = first; i < count; i++) {
            Panels.readLine(sums, i, paddedRows, dim, line);
            Lanes.write(line, 0, target + (long) i * dim * Float.BYTES, dim);
        }
    }

    private static float[] cleared(Scratch scratch, Scratch.Use use, int length) {
        float[] array = scratch.floats(use, length);
        Arrays.fill(array, 0, length, 0);
        return array;
    }
}
