package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import java.util.List;

/** The loss of every head, and its gradient. Threads share the rows, and one then adds their losses up in order. */
final class LossKernel {
    private static final int ROWS_PER_PART = 64;

    private final Op.Loss op;
    private final int rows;

    /** A double for each head and row. */
    private final long losses;

    LossKernel(Op.Loss op, Scratch shared) {
        this.op = op;
        rows = op.outputs().rows();
        losses = shared.address(Scratch.Use.LINE, 2L * rows * op.heads().size());
    }

    List<Task> tasks() {
        return List.of(
                Task.ranges(rows, ROWS_PER_PART, (from, to, _) -> weigh(from, to)), new Task(1, (_, _) -> addUp()));
    }

    private void weigh(int from, int to) {
        var sum = new LossSum();
        for (int index = 0; index < op.heads().size(); index++) {
            Head head = op.heads().get(index);
            for (int row = from; row < to; row++) {
                long targets = op.targets().address(row, 0);
                double label = Memory.floatAt(targets, (long) index * Head.TARGET_FLOATS);
                boolean counts = head.given() == Head.ALWAYS
                        || Memory.floatAt(targets, (long) head.given() * Head.TARGET_FLOATS) != 0;
                double weight = counts
                        ? (double) head.weight() * Memory.floatAt(targets, (long) index * Head.TARGET_FLOATS + 1)
                        : 0;
                double slope = sum.add(head, Memory.floatAt(op.outputs().address(row, index), 0), label, weight);
                Memory.setFloat(op.gradient().address(row, index), 0, (float) (weight * slope / op.examples()));
                Memory.setLong(losses, (long) index * rows + row, Double.doubleToRawLongBits(sum.take()));
            }
        }
    }

    private void addUp() {
        double total = 0;
        for (int at = 0, end = rows * op.heads().size(); at < end; at++) {
            total += Double.longBitsToDouble(Memory.longAt(losses, at));
        }
        Memory.setFloat(op.meanLoss().address(), 0, (float) (total / op.examples()));
    }
}
