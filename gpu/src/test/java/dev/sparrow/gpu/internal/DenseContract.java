package dev.sparrow.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The operations of the dense model, and those that join the devices' parts. */
interface DenseContract extends Contract {
    @Test
    default void productsOfAnyShapeLayoutAndEpilogueAgree() {
        assertLikeReference(1e-4, rig -> {
            var random = new Random(1);
            List<float[]> results = new ArrayList<>();
            for (int variant = 0; variant < 32; variant++) {
                int[] shape = random.ints(3, 1, 40).toArray();
                shape[random.nextInt(3)] = variant < 16 ? random.nextInt(1, 300) : 1;
                Matrix a = rig.matrix(random, shape[0], shape[1], variant % 2 == 0);
                Matrix b = rig.matrix(random, shape[1], shape[2], variant / 2 % 2 == 0);
                Matrix result = rig.matrix(random, shape[0], shape[2]);
                Matrix other = rig.matrix(random, shape[0], shape[2]);
                List<Op.Epilogue> epilogues = List.of(
                        new Op.Epilogue.None(),
                        new Op.Epilogue.Bias(other.buffer(), false),
                        new Op.Epilogue.Bias(other.buffer(), true),
                        new Op.Epilogue.ReluGradient(other));
                rig.run(new Op.MatMul(a, b, result, epilogues.get(variant / 4 % 4)));
                results.add(rig.floats(result.buffer()));
            }
            return Rig.join(results);
        });
    }

    @Test
    default void aNanPassesThroughReluAndIntoTheLoss() {
        try (var rig = rig()) {
            Matrix logit = Matrix.of(rig.upload(0), 1, 1);
            Buffer one = rig.upload(1);
            Buffer loss = rig.upload(0);
            rig.run(
                    new Op.MatMul(
                            Matrix.of(rig.upload(Float.NaN), 1, 1),
                            Matrix.of(one, 1, 1),
                            logit,
                            new Op.Epilogue.Bias(one, true)),
                    new Op.Loss(
                            List.of(Head.BINARY),
                            logit,
                            Matrix.of(rig.upload(1, 1), 1, 2),
                            1,
                            loss,
                            Matrix.of(rig.upload(0), 1, 1)));
            assertThat(rig.floats(loss)[0]).isNaN();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "27, 16, true, 35",
        "2, 1, false, 3",
        "1, 16, true, 2",
        "9, 33, false, 20",
        "300, 2, true, 2",
        "4, 4096, true, 2",
        "70, 100, true, 2"
    })
    default void theInteractionAndItsGradientAreEqual(int count, int dim, boolean dense, int examples) {
        assertLikeReference(0, rig -> {
            var random = new Random(count);
            int width = Op.Interact.width(count, dim, dense);
            var forward = new Op.Interact(
                    rig.matrix(random, examples, count * dim), dim, dense, rig.matrix(random, examples, width));
            Matrix upstream = rig.matrix(random, examples, width);
            Matrix apart = rig.matrix(random, examples, count * dim);
            rig.run(
                    forward,
                    new Op.InteractBackward(forward, false, upstream, apart),
                    new Op.InteractBackward(forward, dense, upstream, forward.vectors()));
            return rig.floats(
                    forward.result().buffer(), apart.buffer(), forward.vectors().buffer());
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "50, 301", "700, 9"})
    default void columnSumsAgree(int rows, int columns) {
        assertLikeReference(1e-4, rig -> {
            var random = new Random(rows);
            Buffer sums = rig.matrix(random, 1, columns).buffer();
            rig.run(new Op.SumColumns(rig.matrix(random, rows, columns), sums));
            return rig.floats(sums);
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "150, 21", "3, 1100"})
    default void operationsOnCellsAreEqual(int rows, int columns) {
        assertLikeReference(0, rig -> {
            var random = new Random(rows);
            Matrix a = rig.matrix(random, rows, columns);
            Matrix b = rig.matrix(random, rows, columns);
            Matrix sum = rig.matrix(random, rows, columns);
            rig.run(
                    new Op.MultiplyCells(a, b, Optional.of(sum), sum),
                    new Op.MultiplyCells(a, sum, Optional.empty(), a),
                    new Op.ScaleCells(b, 0.3f, -2, b),
                    new Op.Dropout(sum, 0.3f, rows, 77, sum));
            return rig.floats(a.buffer(), b.buffer(), sum.buffer());
        });
    }

    @Test
    default void theLossAgreesAndStaysFiniteForHugeLogits() {
        assertLikeReference(1e-6, rig -> {
            var random = new Random(2);
            int rows = 704;
            List<Head> heads = List.of(
                    Head.BINARY,
                    new Head(LossKind.LOGISTIC, 2, 0, 0, 1),
                    new Head(LossKind.SQUARED, 0.5f, 0, 1, 3),
                    new Head(LossKind.HUBER, 1, Head.ALWAYS, -1, 2),
                    new Head(LossKind.POISSON, 1, Head.ALWAYS, 0, 2));
            float[] outputs = Rig.random(random, rows * heads.size());
            for (int cell = 0; cell < 4 * heads.size(); cell++) {
                outputs[cell] = cell % 2 == 0 ? 1000 : -1000;
            }
            float[] targets = new float[outputs.length * Head.TARGET_FLOATS];
            for (int cell = 0; cell < targets.length; cell++) {
                targets[cell] = cell % 2 == 0 ? random.nextInt(2) : random.nextInt(4) / 2f;
            }
            Buffer loss = rig.upload(-1);
            Matrix gradient = rig.matrix(random, rows, heads.size());
            rig.run(new Op.Loss(
                    heads,
                    Matrix.of(rig.upload(outputs), rows, heads.size()),
                    Matrix.of(rig.upload(targets), rows, targets.length / rows),
                    3,
                    loss,
                    gradient));
            return rig.floats(loss, gradient.buffer());
        });
    }

    /** Each device updates its own copy of the dense weights, so a CPU and a GPU in one run must not drift apart. */
    @ParameterizedTest
    @EnumSource(names = {"SGD", "ADAGRAD", "ADAM"})
    default void denseUpdatesAreEqual(Optimizer optimizer) {
        assertLikeReference(0, rig -> {
            int count = 5003;
            var random = new Random(4);
            Buffer weights = rig.upload(Rig.random(random, count));
            Buffer state =
                    rig.device.allocate((long) optimizer.denseFormat(count).stateFloats() * Float.BYTES);
            for (int t = 1; t <= 3; t++) {
                Buffer gradient = rig.upload(Rig.random(random, count));
                rig.run(new Op.DenseUpdate(
                        weights,
                        gradient,
                        state,
                        optimizer,
                        0.1f,
                        t == 2 ? 0.5f : 0,
                        Rates.ofUpdate(t, Schedule.CONSTANT)));
            }
            return rig.floats(weights, state);
        });
    }

    /** A GPU replays these, and keeps what differs apart. There are more keys than it holds at a time. */
    @Test
    default void repeatedOperationsTakeEachStepsRatesAndKeys() {
        assertLikeReference(0, rig -> {
            var random = new Random(6);
            Matrix source = rig.matrix(random, 1, 20);
            Matrix gradient = rig.matrix(random, 1, 20);
            Buffer weights = rig.upload(Rig.random(random, 20));
            Buffer state = rig.device.allocate(2 * weights.bytes());
            for (int t = 1; t <= 4; t++) {
                List<Op> ops = new ArrayList<>();
                for (int part = 0; part < 70; part++) {
                    ops.add(new Op.Dropout(source, 0.5f, random.nextLong(), 0, gradient));
                    ops.add(new Op.DenseUpdate(
                            weights,
                            gradient.buffer(),
                            state,
                            Optimizer.ADAM,
                            0.1f,
                            0.1f,
                            Rates.ofUpdate(t, Schedule.CONSTANT)));
                }
                rig.run(ops);
            }
            return rig.floats(weights, state);
        });
    }

    @Test
    default void movesOfColumnsAndSumsKeepTheirOrder() {
        assertLikeReference(0, rig -> {
            var random = new Random(5);
            Matrix from = rig.matrix(random, 40, 60);
            Matrix to = rig.matrix(random, 40, 60);
            List<Op.Columns> moves = random.ints(200, 1, 30)
                    .mapToObj(width -> new Op.Columns(
                            from.columnRange(random.nextInt(30), width),
                            to.columnRange(random.nextInt(30), width),
                            random.nextInt(9) > 0))
                    .toList();
            Buffer sum = rig.upload(Rig.random(random, 5000));
            List<Buffer> terms =
                    List.of(rig.upload(Rig.random(random, 5000)), sum, rig.upload(Rig.random(random, 5000)));
            rig.run(new Op.MoveColumns(moves, 37), new Op.MoveColumns(moves, 0), new Op.Sum(terms, sum));
            return rig.floats(to.buffer(), sum);
        });
    }
}
