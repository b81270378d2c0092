package dev.sparrow.runtime.internal.cost;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cpu.SteppedDevice;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Share;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.pipeline.DenseStep;
import dev.sparrow.embedding.internal.pipeline.StepOutput;
import dev.sparrow.planner.internal.Tally;
import dev.sparrow.planner.internal.Work;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Counts what a dense model does in a step from its operations, so that any network is counted alike. */
public final class DenseWork {
    private final Tally tally = new Tally();

    private DenseWork() {}

    /** For one device's share of a batch. It builds the stage in memory that is never touched. */
    public static Tally of(BiFunction<Device, BatchFormat, DenseStage> dense, BatchFormat share) {
        try (var device = new SteppedDevice()) {
            DenseStage stage = dense.apply(device, share);
            var step = new DenseStep(1, new Share(0, share.maxExamples()), share.maxExamples());
            var work = new DenseWork();
            stage.forward(step, device.allocate(share.listsOffset()), StepOutput.allocate(device, share))
                    .forEach(work::add);
            stage.backward(step).forEach(work::add);
            return work.tally.add(Work.DENSE_WEIGHT, (double) stage.weights().bytes() / Float.BYTES);
        }
    }

    private void add(Op op) {
        switch (op) {
            case Op.MatMul product -> {
                tally.add(
                        Work.MULTIPLY_ADD, cells(product.result()) * product.a().columns());
                touch(product.a(), product.b(), product.result());
            }
            case Op.Interact pairs -> interact(pairs, 1);
            case Op.InteractBackward backward -> interact(backward.forward(), 2);
            case Op.MultiplyCells cells -> touch(cells.a(), cells.b(), cells.result());
            case Op.ScaleCells cells -> touch(cells.input(), cells.result());
            case Op.Activate cells -> touch(cells.input(), cells.result());
            case Op.ActivateBackward cells -> touch(cells.input(), cells.resultGradient(), cells.inputGradient());
            case Op.Dropout cells -> touch(cells.input(), cells.result());
            case Op.Normalize cells -> touch(cells.input().values(), cells.result());
            case Op.NormalizeBackward cells ->
                touch(cells.input().values(), cells.resultGradient(), cells.inputGradient());
            case Op.Softmax cells -> touch(cells.scores().values(), cells.result());
            case Op.SoftmaxBackward cells -> touch(cells.result(), cells.resultGradient(), cells.scoreGradient());
            case Op.SampledSoftmax cells -> touch(cells.scores());
            case Op.Dots dots -> touch(dots.vectors().values());
            case Op.WeightedSum sum -> touch(sum.vectors().values());
            case Op.OuterProduct outer -> touch(outer.result().values());
            case Op.SumColumns sums -> touch(sums.matrix());
            case Op.MoveColumns moves -> moves.moves().forEach(move -> touch(move.from(), move.to()));
            default -> {
                // The loss and the copies take a few floats for each example.
            }
        }
    }

    private void interact(Op.Interact pairs, int passes) {
        tally.add(Work.INTERACTION, passes * cells(pairs.result()) * pairs.dim());
        touch(pairs.vectors(), pairs.result());
    }

    private void touch(Matrix... matrices) {
        tally.add(
                Work.DENSE_CELL,
                Stream.of(matrices).mapToDouble(DenseWork::cells).sum());
    }

    private static double cells(Matrix matrix) {
        return (double) matrix.rows() * matrix.columns();
    }
}
