package dev.sparrow.runtime.internal;

/** Takes each row's logit, in input order. */
@FunctionalInterface
interface Scores {
    /** {@code positive} means nothing if the label was not read. */
    void accept(float logit, boolean positive);
}
