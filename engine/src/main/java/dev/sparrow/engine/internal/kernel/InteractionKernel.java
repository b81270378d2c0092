package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The pairwise dot products of each example's vectors, and their gradient. Examples are turned so that each has a lane,
 * and a line holds one value of them all. Then every sum runs down lines, with no shuffle and hardly a wasted product.
 */
final class InteractionKernel {
    private static final int LANES = Lanes.COUNT;
    private static final int EXAMPLES_PER_PART = 32;

    /** Two vectors against four, or against four values of one, keep eight sums in registers. */
    private static final int WIDE = 4;

    private final Op.Interact op;
    private final int count;
    private final int dim;
    private final int firstProduct;

    /** The line after the result's. It takes the products that are no pair, and gives the zeros of their gradient. */
    private final int spareLine;

    InteractionKernel(Op.Interact op) {
        this.op = op;
        dim = op.dim();
        count = op.vectors().columns() / dim;
        firstProduct = op.leadingDense() ? dim : 0;
        spareLine = op.result().columns();
    }

    Task forward() {
        return Task.ranges(op.vectors().rows(), EXAMPLES_PER_PART, (from, to, scratch) -> {
            float[] vectors = vectorLines(scratch);
            float[] products = scratch.floats(Scratch.Use.PRODUCT, (spareLine + 1) * LANES);
            for (int first = from; first < to; first += LANES) {
                toLines(op.vectors(), first, vectors);
                System.arraycopy(vectors, 0, products, 0, firstProduct * LANES);
                for (int i = 0; i < count - 1; i += 2) {
                    for (int j = i + 1; j < count; j += WIDE) {
                        multiply(vectors, i, j, products);
                    }
                }
                fromLines(products, op.result(), first, 0, spareLine);
            }
        });
    }

    /** A vector's gradient is the sum of the others, each times the gradient of their product. */
    Task backward(Matrix resultGradient, Matrix vectorGradient) {
        return Task.ranges(op.vectors().rows(), EXAMPLES_PER_PART, (from, to, scratch) -> {
            float[] vectors = vectorLines(scratch);
            float[] gradients = scratch.floats(Scratch.Use.PRODUCT, (spareLine + 1) * LANES);
            float[] sums = scratch.floats(Scratch.Use.LINE, (2 * dim + WIDE) * LANES);
            int[] pairs = new int[2 * count];
            Lanes.all(0).intoArray(gradients, spareLine * LANES);
            for (int first = from; first < to; first += LANES) {
                toLines(op.vectors(), first, vectors);
                toLines(resultGradient, first, gradients);
                for (int i = 0; i < count; i += 2) {
                    sumTwoVectors(vectors, gradients, i, pairs, sums);
                    fromLines(sums, vectorGradient, first, i * dim, Math.min(2, count - i) * dim);
                }
            }
        });
    }

    /** Sums reach a little past the last vector. Those lines are cleared, or they could hold slow subnormals. */
    private float[] vectorLines(Scratch scratch) {
        int length = ((count + WIDE) * dim + WIDE) * LANES;
        float[] lines = scratch.floats(Scratch.Use.LEFT, length);
        Arrays.fill(lines, count * dim * LANES, length, 0);
        return lines;
    }

    /** The products of vectors i and i + 1 with the four from j on. */
    private void multiply(float[] vectors, int i, int j, float[] products) {
        int length = dim * LANES;
        int upper = i * length;
        int others = j * length;
        FloatVector a0 = Lanes.all(0);
        FloatVector a1 = a0;
        FloatVector a2 = a0;
        FloatVector a3 = a0;
        FloatVector b0 = a0;
        FloatVector b1 = a0;
        FloatVector b2 = a0;
        FloatVector b3 = a0;
        for (int k = 0; k < length; k += LANES) {
            FloatVector a = Lanes.load(vectors, upper + k);
            FloatVector b = Lanes.load(vectors, upper + length + k);
            FloatVector v0 = Lanes.load(vectors, others + k);
            FloatVector v1 = Lanes.load(vectors, others + length + k);
            FloatVector v2 = Lanes.load(vectors, others + 2 * length + k);
            FloatVector v3 = Lanes.load(vectors, others + 3 * length + k);
            a0 = a.fma(v0, a0);
            a1 = a.fma(v1, a1);
            a2 = a.fma(v2, a2);
            a3 = a.fma(v3, a3);
            b0 = b.fma(v0, b0);
            b1 = b.fma(v1, b1);
            b2 = b.fma(v2, b2);
            b3 = b.fma(v3, b3);
        }
        a0.intoArray(products, placeOf(i, j));
        a1.intoArray(products, placeOf(i, j + 1));
        a2.intoArray(products, placeOf(i, j + 2));
        a3.intoArray(products, placeOf(i, j + 3));
        b0.intoArray(products, placeOf(i + 1, j));
        b1.intoArray(products, placeOf(i + 1, j + 1));
        b2.intoArray(products, placeOf(i + 1, j + 2));
        b3.intoArray(products, placeOf(i + 1, j + 3));
    }

    /** The gradients of vectors i and i + 1. A leading dense one also gets that of its copy, and goes back through its ReLU. */
    private void sumTwoVectors(float[] vectors, float[] gradients, int i, int[] pairs, float[] sums) {
        for (int j = 0; j < count; j++) {
            pairs[2 * j] = placeOf(Math.min(i, j), Math.max(i, j));
            pairs[2 * j + 1] = placeOf(Math.min(i + 1, j), Math.max(i + 1, j));
        }
        // From the last values down, so that what the first vector writes too much, the second overwrites.
        for (int k = (dim - 1) & -WIDE; k >= 0; k -= WIDE) {
            sumFourValues(vectors, gradients, pairs, k * LANES, sums);
        }
        for (int at = 0; i == 0 && at < firstProduct * LANES; at += LANES) {
            FloatVector sum = Lanes.load(sums, at).add(Lanes.load(gradients, at));
            Lanes.all(0)
                    .blend(sum, Lanes.load(vectors, at).compare(VectorOperators.GT, 0f))
                    .intoArray(sums, at);
        }
    }

    private void sumFourValues(float[] vectors, float[] gradients, int[] pairs, int first, float[] sums) {
        int length = dim * LANES;
        FloatVector a0 = Lanes.all(0);
        FloatVector a1 = a0;
        FloatVector a2 = a0;
        FloatVector a3 = a0;
        FloatVector b0 = a0;
        FloatVector b1 = a0;
        FloatVector b2 = a0;
        FloatVector b3 = a0;
        for (int j = 0; j < count; j++) {
            int at = j * length + first;
            FloatVector a = Lanes.load(gradients, pairs[2 * j]);
            FloatVector b = Lanes.load(gradients, pairs[2 * j + 1]);
            FloatVector v0 = Lanes.load(vectors, at);
            FloatVector v1 = Lanes.load(vectors, at + LANES);
            FloatVector v2 = Lanes.load(vectors, at + 2 * LANES);
            FloatVector v3 = Lanes.load(vectors, at + 3 * LANES);
            a0 = a.fma(v0, a0);
            a1 = a.fma(v1, a1);
            a2 = a.fma(v2, a2);
            a3 = a.fma(v3, a3);
            b0 = b.fma(v0, b0);
            b1 = b.fma(v1, b1);
            b2 = b.fma(v2, b2);
            b3 = b.fma(v3, b3);
        }
        a0.intoArray(sums, first);
        a1.intoArray(sums, first + LANES);
        a2.intoArray(sums, first + 2 * LANES);
        a3.intoArray(sums, first + 3 * LANES);
        b0.intoArray(sums, length + first);
        b1.intoArray(sums, length + first + LANES);
        b2.intoArray(sums, length + first + 2 * LANES);
        b3.intoArray(sums, length + first + 3 * LANES);
    }

    /** Where the line of the product of vectors {@code i < j} starts; the spare one for anything else. */
    private int placeOf(int i, int j) {
        return (i < j && j < count ? firstProduct + ((i * (2 * count - i - 3)) >> 1) + j - 1 : spareLine) * LANES;
    }

    /** Lanes past the last example repeat it. */
    private static void toLines(Matrix matrix, int firstRow, float[] lines) {
        int last = matrix.rows() - 1;
        for (int lane = 0; lane < LANES; lane += 4) {
            long first = matrix.address(Math.min(last, firstRow + lane), 0);
            long second = matrix.address(Math.min(last, firstRow + lane + 1), 0);
            long third = matrix.address(Math.min(last, firstRow + lane + 2), 0);
            long fourth = matrix.address(Math.min(last, firstRow + lane + 3), 0);
            for (int column = 0; column < matrix.columns(); column++) {
                int at = column * LANES + lane;
                lines[at] = Memory.floatAt(first, column);
                lines[at + 1] = Memory.floatAt(second, column);
                lines[at + 2] = Memory.floatAt(third, column);
                lines[at + 3] = Memory.floatAt(fourth, column);
            }
        }
    }

    private static void fromLines(float[] lines, Matrix matrix, int firstRow, int firstColumn, int columns) {
        int last = matrix.rows() - 1;
        for (int lane = 0; lane < LANES; lane += 4) {
            long first = matrix.address(Math.min(last, firstRow + lane), firstColumn);
            long second = matrix.address(Math.min(last, firstRow + lane + 1), firstColumn);
            long third = matrix.address(Math.min(last, firstRow + lane + 2), firstColumn);
            long fourth = matrix.address(Math.min(last, firstRow + lane + 3), firstColumn);
            for (int column = 0; column < columns; column++) {
                int at = column * LANES + lane;
                Memory.setFloat(first, column, lines[at]);
                Memory.setFloat(second, column, lines[at + 1]);
                Memory.setFloat(third, column, lines[at + 2]);
                Memory.setFloat(fourth, column, lines[at + 3]);
            }
        }
    }
}
