package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Adam, with two running means for each weight.
 *
 * @param gain the rate, times what undoes the bias of the first mean
 */
record Adam(float gain, float secondMomentFactor) implements UpdateRule {
    private static final float BETA1 = (float) Rates.BETA1;
    private static final float BETA2 = (float) Rates.BETA2;
    private static final float GAIN1 = (float) (1 - Rates.BETA1);
    private static final float GAIN2 = (float) (1 - Rates.BETA2);

    @Override
    public long advance(UpdateRule.Rows rows, long factors, Scratch scratch) {
        long steps = scratch.address(Scratch.Use.PANEL, (long) rows.count() * rows.dim());
        for (int row = 0; row < rows.count(); row++) {
            long gradient = rows.gradients() + rows.offset(row);
            decay(rows.state(row, 0), gradient, rows.dim());
            decaySquares(rows.state(row, 1), gradient, rows.dim());
            divide(rows.state(row, 0), rows.state(row, 1), steps + rows.offset(row), rows.dim());
            Memory.setFloat(factors, row, 1);
        }
        return steps;
    }

    private static void decay(long mean, long gradient, int count) {
        int i = 0;
        for (; i < Lanes.whole(count); i += Lanes.COUNT) {
            FloatVector m =
                    Lanes.load(mean, i).mul(BETA1).add(Lanes.load(gradient, i).mul(GAIN1));
            Lanes.store(mean, i, m.blend(0f, m.abs().compare(VectorOperators.LT, Lanes.NEGLIGIBLE)));
        }
        for (; i < count; i++) {
            float m = Memory.floatAt(mean, i) * BETA1 + Memory.floatAt(gradient, i) * GAIN1;
            Memory.setFloat(mean, i, Math.abs(m) < Lanes.NEGLIGIBLE ? 0 : m);
        }
    }

    private static void decaySquares(long mean, long gradient, int count) {
        int i = 0;
        for (; i < Lanes.whole(count); i += Lanes.COUNT) {
            FloatVector g = Lanes.load(gradient, i);
            FloatVector v = Lanes.load(mean, i).mul(BETA2).add(g.mul(g).mul(GAIN2));
            Lanes.store(mean, i, v.blend(0f, v.compare(VectorOperators.LT, Lanes.NEGLIGIBLE)));
        }
        for (; i < count; i++) {
            float g = Memory.floatAt(gradient, i);
            float v = Memory.floatAt(mean, i) * BETA2 + g * g * GAIN2;
            Memory.setFloat(mean, i, v < Lanes.NEGLIGIBLE ? 0 : v);
        }
    }

    private void divide(long mean, long meanSquare, long steps, int count) {
        int i = 0;
        for (; i < Lanes.whole(count); i += Lanes.COUNT) {
            FloatVector root =
                    Lanes.load(meanSquare, i).mul(secondMomentFactor).sqrt().add(Rates.EPSILON);
            Lanes.store(steps, i, Lanes.load(mean, i).mul(gain).div(root));
        }
        for (; i < count; i++) {
            float root = (float) Math.sqrt(Memory.floatAt(meanSquare, i) * secondMomentFactor) + Rates.EPSILON;
            Memory.setFloat(steps, i, Memory.floatAt(mean, i) * gain / root);
        }
    }
}
