package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.Arrays;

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
            for (int i = 0; i < count; i++) {
                transpose(op.vectors().address(example, i * dim), i, left, right);
            }

            multiplyUpperHalf(left, right, products);
            Lanes.read(op.vectors().address(example, 0), line, 0, firstProduct);
            collectUpperHalf(products, line);
            Lanes.write(line, 0, op.result().address(example, 0), op.result().columns());
        }
    }

    private void transpose(long vector, int i, float[] left, float[] right) {
        int leftAt = (i & -Tile.ROWS) * dim + i % Tile.ROWS;
        int rightAt = (i & -Tile.COLUMNS) * dim + i % Tile.COLUMNS;
        for (int k = 0; k < dim; k++) {
            float value = Memory.floatAt(vector, k);
            left[leftAt + k * Tile.ROWS] = value;
            right[rightAt + k * Tile.COLUMNS] = value;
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
        float[] line = scratch.floats(Scratch.Use.LINE, stride);
        for (int example = from; example < to; example++) {
            long vectors = op.vectors().address(example, 0);
            mirror(resultGradient.address(example, firstProduct), left);
            packVectors(vectors, right);
            multiplyAll(left, right, sums);
            storeVectors(sums, line, vectorGradient.address(example, 0));
            Lanes.read(vectorGradient.address(example, 0), line, 0, firstProduct);
            Lanes.add(resultGradient.address(example, 0), line, firstProduct);
            Lanes.writeGated(line, 0, vectors, vectorGradient.address(example, 0), firstProduct);
        }
    }

    private void mirror(long gradients, float[] left) {
        int pair = 0;
        for (int i = 0; i < count - 1; i++) {
            int rowAt = (i & -Tile.ROWS) * count + i % Tile.ROWS;
            for (int j = i + 1; j < count; j++) {
                float gradient = Memory.floatAt(gradients, pair++);
                left[rowAt + j * Tile.ROWS] = gradient;
                left[(j & -Tile.ROWS) * count + i * Tile.ROWS + (j & (Tile.ROWS - 1))] = gradient;
            }
        }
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

    private void storeVectors(float[] sums, float[] line, long target) {
        if (dim == Tile.COLUMNS) {
            Lanes.write(sums, 0, target, count * dim);
            return;
        }
        for (int i = 0; i < count; i++) {
            Panels.readLine(sums, i, paddedRows, dim, line, 0);
            Lanes.write(line, 0, target + (long) i * dim * Float.BYTES, dim);
        }
    }

    private static float[] cleared(Scratch scratch, Scratch.Use use, int length) {
        float[] array = scratch.floats(use, length);
        Arrays.fill(array, 0, length, 0);
        return array;
    }
}
