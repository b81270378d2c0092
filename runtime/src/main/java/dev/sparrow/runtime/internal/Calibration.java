package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.Metrics;

/** What to add to the offset of a model that was trained on a sampled log, and what to tell the user of it. */
record Calibration(double correction, String note) {
    /** With fewer, their count is less sure than the model's own mean. */
    private static final int FEWEST_POSITIVES = 100;
    /** More than the last updates ever move a model. */
    private static final double LARGE_CORRECTION = 0.5;

    /** The metrics are of rows that were not trained on. */
    static Calibration of(Metrics metrics, double negativeSampleRate) {
        double positives = metrics.positiveWeight();
        if (metrics.whyNoAuc().isPresent() || positives < FEWEST_POSITIVES) {
            return none("under " + FEWEST_POSITIVES + " positives, or no negatives, are held out");
        }
        double correction = metrics.offsetToCalibrate();
        if (correction > Math.max(LARGE_CORRECTION, -StrictMath.log(negativeSampleRate) / 2)) {
            return none("the rows to calibrate it on have so many positives that they look sampled themselves");
        }
        return new Calibration(
                correction,
                Wording.format(
                        "The odds are calibrated by a factor of %.2f, on %,.0f positives that were not trained on: to about %.0f%%.",
                        StrictMath.exp(correction), positives, Math.max(1, 100 / Math.sqrt(positives))));
    }

    private static Calibration none(String why) {
        return new Calibration(
                0,
                "The scores allow for the sample rate, but their mean may be off by a fifth, since " + why
                        + ". Give --validation files that are whole logs.");
    }
}
