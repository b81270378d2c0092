package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Activation;
import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.function.Consumer;

/** The launches that work on matrices and arrays. */
record DenseLaunches(Launch launch, Variables variables, Consumer<Command> commands) {
    /** These are the kernels' constants of the same names. */
    private static final int MOVED_ROWS_PER_BLOCK = 16;

    private static final int MAX_TERMS = 480;
    private static final int SUMMED_COLUMNS_PER_BLOCK = 8;
    private static final int TILE_FLOATS = 6144;

    void multiply(Op.MatMul op) {
        Matrix result = op.result();
        commands.accept(new Command.Product(op.a(), op.b(), result));
        switch (op.epilogue()) {
            case Op.Epilogue.None _ -> {}
            case Op.Epilogue.Bias(Buffer bias, boolean relu) ->
                launch.matrix(result).address(bias).flag(relu).run(Kernel.ADD_BIAS, Launch.blocksFor(result));
            case Op.Epilogue.ReluGradient(Matrix output) ->
                new LayerLaunches(launch, variables)
                        .activateBackward(new Op.ActivateBackward(Activation.RELU, output, result, result));
        }
    }

    void sumColumns(Op.SumColumns op) {
        launch.matrix(op.matrix())
                .address(op.sums())
                .run(Kernel.SUM_COLUMNS, Math.ceilDiv(op.matrix().columns(), SUMMED_COLUMNS_PER_BLOCK));
    }

    void interact(Op.Interact op) {
        interaction(Kernel.INTERACT, op, false, op.result(), op.vectors());
    }

    void interactBackward(Op.InteractBackward op) {
        interaction(Kernel.INTERACT_BACKWARD, op.forward(), op.throughRelu(), op.resultGradient(), op.vectorGradient());
    }

    void loss(Op.Loss op) {
        launch.matrix(op.outputs())
                .matrix(op.targets())
                .matrix(op.gradient())
                .address(op.meanLoss())
                .integer(op.examples());
        for (Head head : op.heads()) {
            launch.choice(head.loss())
                    .real(head.weight())
                    .integer(head.given())
                    .real(head.center())
                    .real(head.scale());
        }
        launch.run(Kernel.LOSS, 1);
    }

    void clip(Op.ClipNorm op) {
        launch.address(op.values())
                .word(op.values().bytes() / Float.BYTES)
                .real(op.limit())
                .run(Kernel.CLIP_NORM, 1);
    }

    void update(Op.DenseUpdate op) {
        if (op.optimizer().hasRowState()) {
            throw new IllegalArgumentException("Dense weights have no rows");
        }
        long count = op.weights().bytes() / Float.BYTES;
        launch.address(op.weights())
                .address(op.gradient())
                .address(op.state())
                .word(count)
                .word(variables.add(op.rates()))
                .learning(op.optimizer(), op.learningRate(), op.weightDecay())
                .run(Kernel.UPDATE_DENSE, Launch.blocksForItems(count));
    }

    void moveColumns(Op.MoveColumns op) {
        Launch.inParts(op.moves(), (moves, _) -> {
            launch.integer(op.rows()).integer(moves.size());
            for (Op.Columns move : moves) {
                launch.address(move.from().buffer())
                        .address(move.to().buffer())
                        .integer(move.from().stride())
                        .integer(move.to().stride())
                        .integer(move.to().columns())
                        .flag(move.add());
            }
            launch.run(Kernel.MOVE_COLUMNS, Math.ceilDiv(op.rows(), MOVED_ROWS_PER_BLOCK));
        });
    }

    void sum(Op.Sum op) {
        if (op.terms().size() > MAX_TERMS) {
            throw new BadInputException("A run with a GPU may have at most " + MAX_TERMS + " devices.");
        }
        long floats = op.result().bytes() / Float.BYTES;
        launch.address(op.result()).word(floats).integer(op.terms().size());
        op.terms().forEach(launch::address);
        launch.run(Kernel.SUM_TERMS, Launch.blocksForItems(floats));
    }

    private void interaction(
            Kernel kernel, Op.Interact op, boolean throughRelu, Matrix products, Matrix vectorGradient) {
        if (op.vectors().columns() / op.dim() > TILE_FLOATS) {
            throw new BadInputException(
                    "On a GPU, a DLRM may have at most " + Wording.count(TILE_FLOATS) + " vectors. Use fewer columns.");
        }
        launch.matrix(op.vectors())
                .matrix(products)
                .matrix(vectorGradient)
                .integer(op.dim())
                .integer(op.leadingDense() ? op.dim() : 0)
                .flag(throughRelu)
                .run(kernel, op.vectors().rows());
    }
}
