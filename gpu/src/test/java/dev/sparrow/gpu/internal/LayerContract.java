package dev.sparrow.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.device.internal.Activation;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Vectors;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The operations behind activations, norms, gates and attention. */
interface LayerContract extends Contract {
    @ParameterizedTest
    @EnumSource
    default void anActivationAndItsGradientAreEqual(Activation function) {
        assertLikeReference(0, rig -> {
            var random = new Random(1);
            Matrix input = rig.matrix(random, 70, 37);
            Matrix result = rig.matrix(random, 70, 37);
            Matrix gradient = rig.matrix(random, 70, 37);
            Matrix far = input.firstRows(3);
            rig.run(
                    new Op.ScaleCells(input, 4, 0, input),
                    new Op.ScaleCells(far, 40, 0, far),
                    new Op.Activate(function, input, result),
                    new Op.ActivateBackward(function, input, gradient, gradient));
            return rig.floats(result.buffer(), gradient.buffer());
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1, false", "40, 7, 16, true", "300, 50, 3, true", "5, 1, 300, false", "9, 6, 21, false"})
    default void theOperationsOnVectorsAreEqual(int rows, int count, int dim, boolean jagged) {
        assertLikeReference(0, rig -> {
            var random = new Random(rows);
            float[] shares = new float[2 * rows];
            for (int row = 0; row < rows; row++) {
                shares[2 * row + 1] = (float) (row % (count + 1)) / count;
            }
            Optional<Matrix> fill = Optional.of(
                            Matrix.of(rig.upload(shares), rows, 2).columnRange(1, 1))
                    .filter(_ -> jagged);
            var keys = new Vectors(rig.matrix(random, rows, count * dim), dim, fill);
            Vectors normal = keys.with(rig.matrix(random, rows, count * dim));
            Vectors gradient = keys.with(rig.matrix(random, rows, count * dim));
            Matrix query = rig.matrix(random, rows, dim);
            Matrix scores = rig.matrix(random, rows, count);
            Matrix weights = rig.matrix(random, rows, count);
            Matrix upstream = rig.matrix(random, rows, count);
            Matrix sum = rig.matrix(random, rows, dim);
            rig.run(
                    new Op.Normalize(keys, normal.values()),
                    new Op.Dots(query, normal, scores),
                    new Op.Softmax(new Vectors(scores, 1, fill), weights),
                    new Op.WeightedSum(weights, keys, sum),
                    new Op.SoftmaxBackward(weights, upstream, upstream),
                    new Op.OuterProduct(upstream, query, false, gradient),
                    new Op.OuterProduct(weights, sum, true, gradient),
                    new Op.NormalizeBackward(keys, gradient.values(), keys.values()));
            return rig.floats(
                    normal.values().buffer(),
                    scores.buffer(),
                    weights.buffer(),
                    sum.buffer(),
                    upstream.buffer(),
                    gradient.values().buffer(),
                    keys.values().buffer());
        });
    }

    @Test
    default void aMoveMayReadOneRowAgainAndAgain() {
        try (var rig = rig()) {
            Matrix target = Matrix.of(rig.upload(new float[6]), 3, 2);
            rig.run(new Op.MoveColumns(
                    List.of(new Op.Columns(Matrix.repeated(rig.upload(4, 5), 3, 2), target, false)), 3));
            assertThat(rig.floats(target.buffer())).containsExactly(4, 5, 4, 5, 4, 5);
        }
    }

    @Test
    default void onlyANormAboveTheLimitIsClipped() {
        try (var rig = rig()) {
            float[] values = new float[900];
            Arrays.fill(values, -2);
            Buffer within = rig.upload(values);
            Buffer beyond = rig.upload(values);
            rig.run(new Op.ClipNorm(within, 61), new Op.ClipNorm(beyond, 15));
            assertThat(rig.floats(within)).containsOnly(-2);
            assertThat(rig.floats(beyond)).containsOnly(-0.5f);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "37, 1", "150, 3", "300, 2"})
    default void aSampledSoftmaxIsTheSameWithinRounding(int rows, int places) {
        assertLikeReference(1e-5, rig -> {
            var random = new Random(rows);
            float[] candidates = new float[2 * places * rows];
            for (int at = 0; at < candidates.length; at += 2) {
                candidates[at] = 1 + random.nextInt(20);
                candidates[at + 1] = -5 * random.nextFloat();
            }
            Matrix scores = rig.matrix(random, rows, places * rows);
            Matrix margins = rig.matrix(random, rows, 1);
            rig.run(
                    new Op.ScaleCells(scores, 40, 0, scores),
                    new Op.SampledSoftmax(scores, Matrix.of(rig.upload(candidates), rows, 2 * places), margins));
            return rig.floats(scores.buffer(), margins.buffer());
        });
    }
}
