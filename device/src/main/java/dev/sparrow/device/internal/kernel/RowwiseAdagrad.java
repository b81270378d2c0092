package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Row-wise Adagrad on many rows, in passes. A row alone is one long chain of sums, a root and two divisions; in a pass,
 * the processor works on many such chains at once.
 */
record RowwiseAdagrad(float rate) implements UpdateRule {
    /** Squares are summed at the one width that every processor has, so that no bit depends on the processor. */
    private static final VectorSpecies<Float> FOUR = FloatVector.SPECIES_128;

    private static final long LINE = 4L * Float.BYTES;

    @Override
    public long advance(UpdateRule.Rows rows, long factors, Scratch scratch) {
        long lines = scratch.address(Scratch.Use.LINE, (long) rows.count() * FOUR.length());
        squareByLane(rows.gradients(), rows.offset(1), rows.count(), inLanes(rows.dim()), lines);
        advanceState(rows, lines, factors);
        return rows.gradients();
    }

    private static int inLanes(int dim) {
        return dim & -(2 * FOUR.length());
    }

    private static void squareByLane(long gradients, long stride, int rows, int columns, long lines) {
        long step = Lanes.opaque(2 * LINE);
        long first = gradients;
        for (int row = 0; row < rows; row++, first += stride) {
            FloatVector even = FloatVector.zero(FOUR);
            FloatVector odd = even;
            for (long at = first, end = first + (long) columns * Float.BYTES; at < end; at += step) {
                FloatVector a = FloatVector.fromMemorySegment(FOUR, Memory.ALL, at, Lanes.ORDER);
                FloatVector b = FloatVector.fromMemorySegment(FOUR, Memory.ALL, at + LINE, Lanes.ORDER);
                even = a.fma(a, even);
                odd = b.fma(b, odd);
            }
            even.add(odd).intoMemorySegment(Memory.ALL, lines + row * LINE, Lanes.ORDER);
        }
    }

    /** Adds the lanes one by one: the order of {@code reduceLanes} changes when the JIT compiles it. */
    private void advanceState(UpdateRule.Rows rows, long lines, long factors) {
        int dim = rows.dim();
        for (int row = 0; row < rows.count(); row++) {
            long line = lines + row * LINE;
            float squares = (Memory.floatAt(line, 0) + Memory.floatAt(line, 1))
                    + (Memory.floatAt(line, 2) + Memory.floatAt(line, 3));
            for (int column = inLanes(dim); column < dim; column++) {
                float value = Memory.floatAt(rows.gradients() + rows.offset(row), column);
                squares = Math.fma(value, value, squares);
            }
            long sum = rows.state(row, 0);
            float state = Memory.floatAt(sum, 0) + squares / dim;
            Memory.setFloat(sum, 0, state);
            Memory.setFloat(factors, row, rate / ((float) Math.sqrt(state) + Rates.EPSILON));
        }
    }
}
