package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Vectors;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.List;
import java.util.Optional;

/**
 * The memory of an operation that takes each example by itself, or that sums over all examples.
 *
 * @param rows the examples, or {@link #SUM}
 * @param read matrices of which it reads only the example's own row; likewise {@code written}
 * @param shared those that it reads for every example, such as weights
 */
record Footprint(int rows, List<Matrix> read, List<Matrix> written, List<Matrix> shared) {
    private static final int SUM = -1;

    /** Empty for any other operation. */
    static Optional<Footprint> of(Op operation) {
        return Optional.ofNullable(
                switch (operation) {
                    // No operation on matrices writes a batch or a table.
                    case Op.Lookup op -> of(op.pooled());
                    case Op.MatMul op -> of(op);
                    case Op.SumColumns op ->
                        new Footprint(
                                SUM,
                                List.of(),
                                List.of(asRow(op.sums(), op.matrix().columns())),
                                List.of(op.matrix()));
                    case Op.MoveColumns op ->
                        new Footprint(
                                op.rows(),
                                op.moves().stream().map(Op.Columns::from).toList(),
                                op.moves().stream().map(Op.Columns::to).toList(),
                                List.of());
                    case Op.MultiplyCells op ->
                        of(op.result(), op.a(), op.b(), op.addend().orElse(op.a()));
                    case Op.ScaleCells op -> of(op.result(), op.input());
                    case Op.Dropout op -> of(op.result(), op.input());
                    case Op.Activate op -> of(op.result(), op.input());
                    case Op.ActivateBackward op -> of(op.inputGradient(), op.input(), op.resultGradient());
                    case Op.Normalize op -> of(op.result(), op.input().values(), fillOf(op.input()));
                    case Op.NormalizeBackward op ->
                        of(op.inputGradient(), op.resultGradient(), op.input().values(), fillOf(op.input()));
                    case Op.Softmax op -> of(op.result(), op.scores().values(), fillOf(op.scores()));
                    case Op.SoftmaxBackward op -> of(op.scoreGradient(), op.result(), op.resultGradient());
                    case Op.SampledSoftmax op ->
                        new Footprint(
                                op.scores().rows(),
                                List.of(),
                                List.of(op.scores(), op.margins()),
                                List.of(op.candidates()));
                    case Op.Dots op -> of(op.result(), op.query(), op.vectors().values(), fillOf(op.vectors()));
                    case Op.WeightedSum op ->
                        of(op.result(), op.weights(), op.vectors().values(), fillOf(op.vectors()));
                    case Op.OuterProduct op -> of(op.result().values(), op.weights(), op.vector(), fillOf(op.result()));
                    case Op.Interact op -> of(op.result(), op.vectors());
                    case Op.InteractBackward op ->
                        of(op.vectorGradient(), op.forward().vectors(), op.resultGradient());
                    case Op.Loss op -> of(op.gradient(), op.outputs(), op.targets());
                    default -> null;
                });
    }

    boolean isSum() {
        return rows == SUM;
    }

    /** Whether a tile may go through both operations before the next goes through the first. A sum may only run beside what it has nothing to do with. */
    boolean allowsNext(Footprint next) {
        boolean byRows = !isSum() && !next.isSum();
        return (rows == next.rows || !byRows)
                && keepApart(written, next.shared, false)
                && keepApart(shared, next.written, false)
                && keepApart(written, next.read, byRows)
                && keepApart(written, next.written, byRows)
                && keepApart(read, next.written, byRows);
    }

    private static Footprint of(Matrix written, Matrix... read) {
        return new Footprint(written.rows(), List.of(read), List.of(written), List.of());
    }

    private static Footprint of(Op.MatMul op) {
        return new Footprint(
                op.a().transposed() ? SUM : op.result().rows(),
                op.epilogue() instanceof Op.Epilogue.ReluGradient gate
                        ? List.of(op.a(), gate.output())
                        : List.of(op.a()),
                List.of(op.result()),
                op.epilogue() instanceof Op.Epilogue.Bias bias
                        ? List.of(op.b(), asRow(bias.bias(), op.result().columns()))
                        : List.of(op.b()));
    }

    private static Matrix fillOf(Vectors vectors) {
        return vectors.fill().orElse(vectors.values());
    }

    private static Matrix asRow(Buffer buffer, int floats) {
        return Matrix.of(buffer, 1, floats);
    }

    /** With {@code byRows}, matrices may share memory as long as each row meets only its like. */
    private static boolean keepApart(List<Matrix> some, List<Matrix> others, boolean byRows) {
        for (Matrix one : some) {
            for (Matrix other : others) {
                boolean meet = one.address(0, 0) < endOf(other) && other.address(0, 0) < endOf(one);
                if (meet && !(byRows && shareRows(one, other))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean shareRows(Matrix one, Matrix other) {
        long span = Math.max(one.address(0, one.columns()), other.address(0, other.columns()))
                - Math.min(one.address(0, 0), other.address(0, 0));
        return one.stride() == other.stride() && span <= (long) one.stride() * Float.BYTES;
    }

    private static long endOf(Matrix matrix) {
        return matrix.address(matrix.rows() - 1, matrix.columns() - 1) + Float.BYTES;
    }
}
