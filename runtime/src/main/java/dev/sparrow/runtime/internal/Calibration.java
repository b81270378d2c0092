package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.model.internal.metrics.Metrics;
import java.util.Optional;

/** What to add to a model's offset for its mean score to be the share of positives, and what to tell the user of it. */
record Calibration(double correction, Optional<String> note) {
    /** With fewer, their count is less sure than the model's own mean. */
    private static final int FEWEST_POSITIVES = 100;
    /** More than the last updates ever move a model. */
    private static final double LARGE_CORRECTION = 0.5;

    /** Their count is sure to a hundredth. */
    private static final double ENOUGH_OF_A_CLASS = 10_000;

    /**
     * For a sampled log, rows that were not trained on, since weighing its negatives up magnifies what was learnt by heart. For
     * a whole one, training rows, of which there are far more. A run that takes its rows in order is meant to end near the
     * last ones, and is left as it is.
     */
    static Optional<Inputs.Rows> rowsFor(Assignment assignment, Inputs files) {
        Settings settings = assignment.settings();
        double heldOut = assignment.progress().holdout() + assignment.progress().validation();
        if (settings.data().files().negativeSampleRate() < 1) {
            return Optional.of(
                    files.validation().rows() > 0
                            ? new Inputs.Rows(files.validation(), Split.ALL)
                            : new Inputs.Rows(files.training(), Split.heldOut(heldOut)));
        }
        TrainSettings train = settings.train();
        boolean imported = assignment.progress().initialWeights().isPresent();
        if (!settings.modelIsAuto() || imported || train.epochs() == 0 || !train.shuffle() || train.byInput()) {
            return Optional.empty();
        }
        double rarer =
                (double) files.training().usedRows() * Metrics.probability((float) -Math.abs(assignment.logOdds()));
        return Optional.of(new Inputs.Rows(files.training(), Split.validation(heldOut, ENOUGH_OF_A_CLASS / rarer)));
    }

    /** The metrics are of {@link #rowsFor}. */
    static Calibration of(Metrics metrics, double negativeSampleRate) {
        if (negativeSampleRate == 1) {
            return new Calibration(metrics.offsetToCalibrate(), Optional.empty());
        }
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
                Optional.of(Wording.format(
                        "The odds are calibrated by a factor of %.2f, on %,.0f positives that were not trained on: to about %.0f%%.",
                        StrictMath.exp(correction), positives, Math.max(1, 100 / Math.sqrt(positives)))));
    }

    private static Calibration none(String why) {
        return new Calibration(
                0,
                Optional.of("The scores allow for the sample rate, but their mean may be off by a fifth, since " + why
                        + ". Give --validation files that are whole logs."));
    }
}
