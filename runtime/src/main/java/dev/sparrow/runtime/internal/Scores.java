package dev.sparrow.runtime.internal;

/** Takes each row's logit, in input order. */
@FunctionalInterface
interface Scores {
    /** {@code target} is the row's weight, negated for a negative. It means nothing if the label was not read. */
    void accept(float logit, float target);
}
