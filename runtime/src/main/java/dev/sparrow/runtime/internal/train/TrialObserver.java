package dev.sparrow.runtime.internal.train;

import dev.sparrow.model.internal.metrics.Evaluation;

/** Follows the training of a network that is one trial of a search. It ends the trial by throwing. */
public interface TrialObserver {
    /** Whether the validation and test files have been read for faults before. */
    boolean filesAreChecked();

    /** Hears of each validation row, in file order. */
    void scored(float[] outputs, float[] targets);

    /** Comes after the rows of each look. {@code isBest} says that these are the weights to keep, so far. */
    void validated(double epochs, Evaluation metrics, boolean isBest);
}
