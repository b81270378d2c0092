package dev.sparrow.config.internal;

import java.util.List;

/** How a gradient changes a weight, and what state that takes. The formulas are in {@code docs/model.md}. */
public enum Optimizer {
    SGD(false),
    ADAGRAD(false, "momentum1"),
    ROWWISE_ADAGRAD(true, "momentum1"),
    ADAM(false, "momentum1", "momentum2");

    private final boolean rowState;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> stateNames;

    Optimizer(boolean rowState, String... stateNames) {
        this.rowState = rowState;
        this.stateNames = List.of(stateNames);
    }

    /** Whether a weight's steps are bounded by the rate, and fade as it is used. */
    public boolean isAdagrad() {
        return this == ADAGRAD || this == ROWWISE_ADAGRAD;
    }

    /** Whether each part of the state is one float for a whole row, which then cannot be cut into columns. */
    public boolean hasRowState() {
        return rowState;
    }

    /** The names of the parts of the state, in their order in a record. They are FBGEMM's. */
    public List<String> stateNames() {
        return stateNames;
    }

    /** The dense weights are one long row of floats. */
    public RowFormat denseFormat(int weights) {
        return new RowFormat(Precision.FLOAT32, this, weights);
    }
}
