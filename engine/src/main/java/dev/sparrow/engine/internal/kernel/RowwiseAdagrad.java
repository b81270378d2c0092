package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Rates;
import dev.sparrow.engine.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/**
 * Row-wise Adagrad on many rows, in passes. A row alone is one long chain of sums, a root and two divisions; in a pass,
 * the processor works on many such chains at once.
 */
final class RowwiseAdagrad {
    private static final long LINE = (long) Lanes.COUNT * Float.BYTES;

    private RowwiseAdagrad() {}

    /** {@code records} is an array of addresses, and the gradients lie back to back. */
    static void apply(long records, long gradients, int rows, int dim, float rate, Scratch scratch) {
        long lines = scratch.address(Scratch.Use.LINE, rows * (Lanes.COUNT + 1L));
        long factors = lines + rows * LINE;
        long stride = (long) dim * Float.BYTES;
        int whole = Lanes.whole(dim);
        squareByLane(gradients, stride, rows, whole, lines);
        advanceState(records, gradients, rows, dim, lines, rate, factors);
        for (int row = 0; row < rows; row++) {
            Lanes.subtractScaled(
                    gradients + row * stride, Memory.floatAt(factors, row), Memory.longAt(records, row), dim);
        }
    }

    private static void squareByLane(long gradients, long stride, int rows, int whole, long lines) {
        long step = Lanes.opaque(LINE);
        long first = gradients;
        for (int row = 0; row < rows; row++, first += stride) {
            FloatVector squares = Lanes.all(0);
            for (long at = first, end = first + (long) whole * Float.BYTES; at < end; at += step) {
                FloatVector value = Lanes.load(at, 0);
                squares = value.fma(value, squares);
            }
            Lanes.store(lines + row * LINE, 0, squares);
        }
    }

    /** Adds the lanes one by one: the order of {@code reduceLanes} changes when the JIT compiles it. */
    private static void advanceState(
            long records, long gradients, int rows, int dim, long lines, float rate, long factors) {
        for (int row = 0; row < rows; row++) {
            float squares = 0;
            for (int lane = 0; lane < Lanes.COUNT; lane++) {
                squares += Memory.floatAt(lines + row * LINE, lane);
            }
            for (int column = Lanes.whole(dim); column < dim; column++) {
                float value = Memory.floatAt(gradients, (long) row * dim + column);
                squares = Math.fma(value, value, squares);
            }
            long record = Memory.longAt(records, row);
            float state = Memory.floatAt(record, dim) + squares / dim;
            Memory.setFloat(record, dim, state);
            Memory.setFloat(factors, row, rate / ((float) Math.sqrt(state) + Rates.EPSILON));
        }
    }
}
