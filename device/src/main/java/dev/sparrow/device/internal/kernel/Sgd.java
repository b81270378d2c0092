package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;

/** Plain gradient descent, which has no state. */
record Sgd(float rate) implements UpdateRule {
    @Override
    public long advance(UpdateRule.Rows rows, long factors, Scratch scratch) {
        for (int row = 0; row < rows.count(); row++) {
            Memory.setFloat(factors, row, rate);
        }
        return rows.gradients();
    }
}
