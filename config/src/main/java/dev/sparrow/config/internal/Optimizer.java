package dev.sparrow.config.internal;

import java.util.List;

/** How a gradient changes a weight. The formulas are in {@code docs/model.md}. */
public enum Optimizer {
    SGD,
    ADAGRAD,
    ROWWISE_ADAGRAD,
    ADAM;

    /** Whether a weight's steps are bounded by the rate, and fade as it is used. */
    public boolean isAdagrad() {
        return this == ADAGRAD || this == ROWWISE_ADAGRAD;
    }

    /** The floats of state that this many weights of one row need. */
    public int stateFloats(int weights) {
        return switch (this) {
            case SGD -> 0;
            case ADAGRAD -> weights;
            case ROWWISE_ADAGRAD -> 1;
            case ADAM -> Math.multiplyExact(2, weights);
        };
    }

    /** The names of the parts of the state, in their order in a record. They are FBGEMM's. */
    public List<String> stateNames() {
        return switch (this) {
            case SGD -> List.of();
            case ADAGRAD, ROWWISE_ADAGRAD -> List.of("momentum1");
            case ADAM -> List.of("momentum1", "momentum2");
        };
    }

    /** The size of these weights together with their state. */
    public int recordBytes(int weights) {
        return Math.multiplyExact(weights + stateFloats(weights), Float.BYTES);
    }
}
