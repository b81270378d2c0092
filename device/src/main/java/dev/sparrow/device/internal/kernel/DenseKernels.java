package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;

/** The small operations of the dense model. */
final class DenseKernels {
    private static final int WEIGHTS_PER_PART = 2048;
    private static final int COLUMNS_PER_PART = 256;

    private DenseKernels() {}

    static Task update(Op.DenseUpdate op) {
        float rate = op.learningRate() * op.rates().scale();
        float kept = 1 - rate * op.weightDecay();
        var rule = UpdateRule.of(op.optimizer(), rate, op.rates());
        long bytes = op.weights().bytes();
        return Task.ranges(Math.toIntExact(bytes / Float.BYTES), WEIGHTS_PER_PART, (from, to, scratch) -> {
            long offset = (long) from * Float.BYTES;
            long record = scratch.address(Scratch.Use.LEFT, 2);
            Memory.setLong(record, 0, op.weights().address() + offset);
            var row = new UpdateRule.Rows(
                    1,
                    to - from,
                    op.gradient().address() + offset,
                    record,
                    op.state().address() - op.weights().address(),
                    bytes);
            long factor = scratch.address(Scratch.Use.FACTORS, 1);
            FloatSteps.move(row, kept, rule.advance(row, factor, scratch), factor);
        });
    }

    static Task sumColumns(Op.SumColumns op) {
        return Task.ranges(op.matrix().columns(), COLUMNS_PER_PART, (from, to, scratch) -> {
            long sums = scratch.cleared(Scratch.Use.LINE, to - from);
            for (int row = 0; row < op.matrix().rows(); row++) {
                Lanes.addTo(op.matrix().address(row, from), sums, to - from);
            }
            Lanes.copy(sums, op.sums().floats(from, to - from).address(), to - from);
        });
    }

    static void clip(Op.ClipNorm op) {
        int count = Math.toIntExact(op.values().bytes() / Float.BYTES);
        double squares = 0;
        for (int i = 0; i < count; i++) {
            double value = Memory.floatAt(op.values().address(), i);
            squares += value * value;
        }
        double factor = op.limit() / (Math.sqrt(squares) + Op.ClipNorm.EPSILON);
        if (factor < 1) {
            Lanes.scale(op.values().address(), (float) factor, count);
        }
    }
}
