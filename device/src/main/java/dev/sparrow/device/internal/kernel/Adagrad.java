package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/** Adagrad, with a sum of squares for each weight. */
record Adagrad(float rate) implements UpdateRule {
    @Override
    public long advance(UpdateRule.Rows rows, long factors, Scratch scratch) {
        long steps = scratch.address(Scratch.Use.PANEL, (long) rows.count() * rows.dim());
        for (int row = 0; row < rows.count(); row++) {
            advanceRow(rows.gradients() + rows.offset(row), rows.state(row, 0), steps + rows.offset(row), rows.dim());
            Memory.setFloat(factors, row, 1);
        }
        return steps;
    }

    private void advanceRow(long gradient, long state, long steps, int count) {
        long i = 0;
        for (long step = Lanes.opaque(Lanes.COUNT); i < Lanes.whole(count); i += step) {
            FloatVector g = Lanes.load(gradient, i);
            FloatVector sum = g.fma(g, Lanes.load(state, i));
            Lanes.store(state, i, sum);
            Lanes.store(steps, i, g.mul(rate).div(sum.sqrt().add(Rates.EPSILON)));
        }
        if (NarrowLanes.fitIn(count)) {
            FloatVector g = NarrowLanes.load(gradient, i);
            FloatVector sum = g.fma(g, NarrowLanes.load(state, i));
            NarrowLanes.store(state, i, sum);
            NarrowLanes.store(steps, i, g.mul(rate).div(sum.sqrt().add(Rates.EPSILON)));
            i += NarrowLanes.COUNT;
        }
        for (; i < count; i++) {
            float g = Memory.floatAt(gradient, i);
            float sum = Math.fma(g, g, Memory.floatAt(state, i));
            Memory.setFloat(state, i, sum);
            Memory.setFloat(steps, i, g * rate / ((float) Math.sqrt(sum) + Rates.EPSILON));
        }
    }
}
