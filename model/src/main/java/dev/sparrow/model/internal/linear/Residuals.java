package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.metrics.BinaryMetrics;

/** The logits of the first so many examples, and the first two derivatives of their loss. */
final class Residuals {
    final float[] slopes;
    final float[] bends;
    private final Examples examples;
    private final float[] logits;

    /** It takes over the logits. */
    Residuals(Examples examples, float[] logits) {
        this.examples = examples;
        this.logits = logits;
        slopes = new float[logits.length];
        bends = new float[logits.length];
    }

    int size() {
        return logits.length;
    }

    void differentiate() {
        for (int row = 0; row < logits.length; row++) {
            double weight = examples.weights()[row];
            double score = BinaryMetrics.probability(logits[row]);
            slopes[row] = (float) (weight * (examples.isPositive(row) ? score - 1 : score));
            bends[row] = (float) (weight * score * (1 - score));
        }
    }

    /** Until the next {@link #differentiate}, the loss is taken to be a parabola. */
    void shift(int row, float change) {
        logits[row] += change;
        slopes[row] += bends[row] * change;
    }

    double loss() {
        double sum = 0;
        for (int row = 0; row < logits.length; row++) {
            sum += examples.weights()[row] * BinaryMetrics.loss(logits[row], examples.isPositive(row));
        }
        return sum;
    }
}
