package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Memory;

/**
 * An optimizer's arithmetic. It keeps the state and says how the weights move, but never sees a weight, so it serves every
 * precision and the dense model alike.
 */
sealed interface UpdateRule permits Sgd, Adagrad, RowwiseAdagrad, Adam {
    /**
     * Some rows of a table, or one stretch of the dense model.
     *
     * @param gradients those of all rows, back to back
     * @param records an address for each row, from which its state is {@code stateOffset} bytes on
     * @param partBytes from one part of a row's state to the next
     */
    record Rows(int count, int dim, long gradients, long records, long stateOffset, long partBytes) {
        /** The bytes before a row in the gradients, and in the directions. */
        long offset(int row) {
            return (long) row * dim * Float.BYTES;
        }

        long state(int row, int part) {
            return Memory.longAt(records, row) + stateOffset + part * partBytes;
        }
    }

    static UpdateRule of(Optimizer optimizer, float rate, Rates rates) {
        return switch (optimizer) {
            case SGD -> new Sgd(rate);
            case ADAGRAD -> new Adagrad(rate);
            case ROWWISE_ADAGRAD -> new RowwiseAdagrad(rate);
            case ADAM -> new Adam(rate * rates.firstMomentFactor(), rates.secondMomentFactor());
        };
    }

    /**
     * Takes the gradients into the state. Each row is then to lose its direction times its factor.
     *
     * @param factors gets a float for each row
     * @return where the directions lie, back to back: in the gradients' own place, or in the scratch's {@code PANEL}
     */
    long advance(Rows rows, long factors, Scratch scratch);
}
