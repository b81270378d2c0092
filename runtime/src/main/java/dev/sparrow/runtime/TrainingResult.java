package dev.sparrow.runtime;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** What a finished run measured. Only Sparrow implements this, and it may gain methods. */
public interface TrainingResult {

    /** The examples that this run trained on, in all epochs together. */
    long examples();

    /** The updates that this run made. */
    long steps();

    /** The updates that the model has had, with those of the models that it went on from. */
    long totalSteps();

    /** The rate of training, with reading the input, after the first fifth of the steps. */
    double examplesPerSecond();

    /** The time of the whole run. */
    double seconds();

    /** The first label's area under the ROC curve on the test or held-out rows; empty unless they hold both classes. */
    OptionalDouble auc();

    /** The first label's mean log loss on the test or held-out rows; empty if there are none, or it is a number. */
    OptionalDouble logLoss();

    /** The metrics of each label, in their order. */
    Map<String, LabelResult> labels();

    /** For a run on events: the metrics on the test files, or else on the validation files or the held-out events. */
    Optional<RankingResult> ranking();

    /** Sentences for people: the metrics with their intervals, the rows that gave them, and whether the model beats a constant. */
    String quality();

    /** A hash of every written weight, which is the same whenever the model is. */
    String weightsDigest();

    /**
     * Writes the model as one file for {@code Scorer} or {@code Recommender}, as {@code sparrow export} does.
     *
     * @param file where to write it. It appears whole or not at all, and replaces only an empty file or another such export
     * @param bits the bits of each value in a table: 32, 16, 8, 4 or 2
     * @return the size of the file
     * @throws dev.sparrow.config.BadInputException if the run's folder no longer holds this model, or the file holds something else or cannot be written
     */
    long export(Path file, int bits);

    /** All of this and the plan that ran, as {@code sparrow train --json} prints it. */
    String toJson();
}
