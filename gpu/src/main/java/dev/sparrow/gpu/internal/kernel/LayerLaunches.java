package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Vectors;
import dev.sparrow.device.internal.memory.Matrix;

/** The launches of {@code cells.cu}, {@code vectors.cu} and {@code sampled_softmax.cu}. */
record LayerLaunches(Launch launch, Variables variables) {
    void multiply(Op.MultiplyCells op) {
        launch.matrix(op.a())
                .matrix(op.b())
                .matrix(op.addend().orElse(op.a()))
                .matrix(op.result())
                .flag(op.addend().isPresent())
                .run(Kernel.MULTIPLY_CELLS, Launch.blocksFor(op.result()));
    }

    void scale(Op.ScaleCells op) {
        launch.matrix(op.input())
                .matrix(op.result())
                .real(op.factor())
                .real(op.shift())
                .run(Kernel.SCALE_CELLS, Launch.blocksFor(op.result()));
    }

    void dropout(Op.Dropout op) {
        launch.matrix(op.input())
                .matrix(op.result())
                .word(variables.add(op.key()))
                .integer(op.firstRow())
                .integer(op.threshold())
                .real(op.rate())
                .run(Kernel.DROPOUT, Launch.blocksFor(op.result()));
    }

    void activate(Op.Activate op) {
        launch.matrix(op.input())
                .matrix(op.result())
                .choice(op.function())
                .run(Kernel.ACTIVATE, Launch.blocksFor(op.result()));
    }

    void activateBackward(Op.ActivateBackward op) {
        launch.matrix(op.input())
                .matrix(op.resultGradient())
                .matrix(op.inputGradient())
                .choice(op.function())
                .run(Kernel.ACTIVATE_BACKWARD, Launch.blocksFor(op.input()));
    }

    void normalize(Op.Normalize op) {
        vectors(op.input())
                .matrix(op.result())
                .run(Kernel.NORMALIZE, blocksFor(op.result(), op.input().count()));
    }

    void normalizeBackward(Op.NormalizeBackward op) {
        vectors(op.input())
                .matrix(op.resultGradient())
                .matrix(op.inputGradient())
                .run(
                        Kernel.NORMALIZE_BACKWARD,
                        blocksFor(op.inputGradient(), op.input().count()));
    }

    void softmax(Op.Softmax op) {
        vectors(op.scores()).matrix(op.result()).run(Kernel.SOFTMAX, blocksFor(op.result(), 1));
    }

    void softmaxBackward(Op.SoftmaxBackward op) {
        vectors(new Vectors(op.result(), 1))
                .matrix(op.resultGradient())
                .matrix(op.scoreGradient())
                .run(Kernel.SOFTMAX_BACKWARD, blocksFor(op.result(), 1));
    }

    void sampledSoftmax(Op.SampledSoftmax op) {
        launch.matrix(op.scores())
                .matrix(op.candidates())
                .matrix(op.margins())
                .run(Kernel.SAMPLED_SOFTMAX, op.scores().rows());
    }

    void dots(Op.Dots op) {
        product(Kernel.DOTS, op.vectors(), op.result(), op.query(), false, op.result());
    }

    void weightedSum(Op.WeightedSum op) {
        product(Kernel.WEIGHTED_SUM, op.vectors(), op.weights(), op.result(), false, op.result());
    }

    void outerProduct(Op.OuterProduct op) {
        product(
                Kernel.OUTER_PRODUCT,
                op.result(),
                op.weights(),
                op.vector(),
                op.add(),
                op.result().values());
    }

    private void product(Kernel kernel, Vectors vectors, Matrix cells, Matrix vector, boolean add, Matrix written) {
        vectors(vectors).matrix(cells).matrix(vector).flag(add).run(kernel, blocksFor(written, written.columns()));
    }

    private Launch vectors(Vectors vectors) {
        return launch.matrix(vectors.values())
                .word(vectors.fill().map(fill -> fill.address(0, 0)).orElse(0L))
                .integer(vectors.fill().map(Matrix::stride).orElse(0))
                .integer(vectors.dim());
    }

    private static long blocksFor(Matrix matrix, int threadsPerRow) {
        return Launch.blocksForItems((long) matrix.rows() * threadsPerRow);
    }
}
