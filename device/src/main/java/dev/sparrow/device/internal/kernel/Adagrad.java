package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/** Adagrad, with a sum of squares for each weight. */
record Adagrad(float rate) implements UpdateRule {
    /** One method, so that it is too long to be inlined, as {@link Lanes} explains. */
    @Override
    public long advance(UpdateRule.Rows rows, long factors, Scratch scratch) {
        int dim = rows.dim();
        long allSteps = scratch.address(Scratch.Use.PANEL, (long) rows.count() * dim);
        long stride = Lanes.opaque(Lanes.COUNT);
        for (int row = 0; row < rows.count(); row++) {
            long gradient = rows.gradients() + rows.offset(row);
            long state = rows.state(row, 0);
            long steps = allSteps + rows.offset(row);
            long i = 0;
            for (; i < Lanes.whole(dim); i += stride) {
                FloatVector g = Lanes.load(gradient, i);
                FloatVector sum = g.fma(g, Lanes.load(state, i));
                Lanes.store(state, i, sum);
                Lanes.store(steps, i, g.mul(rate).div(sum.sqrt().add(Rates.EPSILON)));
            }
            if (NarrowLanes.fitIn(dim)) {
                FloatVector g = NarrowLanes.load(gradient, i);
                FloatVector sum = g.fma(g, NarrowLanes.load(state, i));
                NarrowLanes.store(state, i, sum);
                NarrowLanes.store(steps, i, g.mul(rate).div(sum.sqrt().add(Rates.EPSILON)));
                i += NarrowLanes.COUNT;
            }
            for (; i < dim; i++) {
                float g = Memory.floatAt(gradient, i);
                float sum = Math.fma(g, g, Memory.floatAt(state, i));
                Memory.setFloat(state, i, sum);
                Memory.setFloat(steps, i, g * rate / ((float) Math.sqrt(sum) + Rates.EPSILON));
            }
            Memory.setFloat(factors, row, 1);
        }
        return allSteps;
    }
}
