package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** Moves float32 weights as an {@link UpdateRule} says. */
final class FloatSteps {
    private FloatSteps() {}

    /**
     * Each row keeps a share of its weights, and loses its direction times its factor.
     *
     * <p>One method, so that it is too long to be inlined, as {@link Lanes} explains.
     */
    static void move(UpdateRule.Rows rows, float kept, long directions, long factors) {
        int dim = rows.dim();
        int whole = Lanes.whole(dim);
        long step = Lanes.opaque(Lanes.COUNT);
        for (int row = 0; row < rows.count() && kept != 1; row++) {
            long weights = Memory.longAt(rows.records(), row);
            for (long i = 0; i < whole; i += step) {
                FloatVector w = Lanes.load(weights, i).mul(kept);
                Lanes.store(weights, i, w.blend(0f, w.abs().compare(VectorOperators.LT, Lanes.NEGLIGIBLE)));
            }
            for (int i = whole; i < dim; i++) {
                float w = Memory.floatAt(weights, i) * kept;
                Memory.setFloat(weights, i, Math.abs(w) < Lanes.NEGLIGIBLE ? 0 : w);
            }
        }
        for (int row = 0; row < rows.count(); row++) {
            long weights = Memory.longAt(rows.records(), row);
            long direction = directions + rows.offset(row);
            float factor = Memory.floatAt(factors, row);
            long i = 0;
            for (; i < whole; i += step) {
                Lanes.store(
                        weights,
                        i,
                        Lanes.load(weights, i).sub(Lanes.load(direction, i).mul(factor)));
            }
            if (NarrowLanes.fitIn(dim)) {
                NarrowLanes.store(
                        weights,
                        i,
                        NarrowLanes.load(weights, i)
                                .sub(NarrowLanes.load(direction, i).mul(factor)));
                i += NarrowLanes.COUNT;
            }
            for (; i < dim; i++) {
                Memory.setFloat(weights, i, Memory.floatAt(weights, i) - Memory.floatAt(direction, i) * factor);
            }
        }
    }
}
