package dev.sparrow.embedding.internal.table;

import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Dense weights follow the same rules as the rows of a table. */
class DenseUpdateKernelsTest {

    @ParameterizedTest
    @EnumSource(names = {"SGD", "ADAGRAD", "ADAM"})
    void theDenseUpdateMatchesThePlainRule(Optimizer optimizer) {
        int count = 5003;
        var random = new Random(4);
        float[][] expected = Rig.random(random, 1, count, 1);
        double[][] state = new double[2][count];
        try (var rig = new Rig(2)) {
            Matrix weights = rig.matrix(expected);
            Buffer deviceState =
                    rig.device.allocate((long) optimizer.denseFormat(count).stateFloats() * Float.BYTES);
            for (int t = 1; t <= 3; t++) {
                float[][] gradient = Rig.random(random, 1, count, 0.8);
                PlainTables.update(optimizer, 0.1f, t, expected[0], state, gradient[0]);
                rig.run(new Op.DenseUpdate(
                        weights.buffer().floats(0, count),
                        rig.matrix(gradient).buffer(),
                        deviceState,
                        optimizer,
                        0.1f,
                        0,
                        Rates.ofUpdate(t, Schedule.CONSTANT)));
            }
            Rig.assertClose(Rig.read(weights), expected);
        }
    }
}
