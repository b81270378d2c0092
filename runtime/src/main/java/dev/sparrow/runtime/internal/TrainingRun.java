package dev.sparrow.runtime.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.SchemaText;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One run, from files to a saved and evaluated model. */
public record TrainingRun(
        Settings settings,
        List<Path> inputs,
        List<Path> tests,
        Optional<Path> initialWeights,
        TrainingListener listener) {

    public TrainingResult run(Path modelFolder) {
        long startNanos = System.nanoTime();
        double holdout = tests.isEmpty() ? settings.train().holdout() : 0;
        try (var folder = ModelFolder.claim(modelFolder);
                var log = Log.open(inputs);
                var testLog = Log.open(tests);
                var model = new LiveModel(infer(log), settings)) {
            model.check(testLog);
            initialWeights.ifPresentOrElse(model.weights()::initializeFrom, model.weights()::initialize);
            Pace pace = train(model, log, holdout);
            Manifest manifest = model.weights().save(folder, pace.steps(), settings);
            Metrics metrics =
                    holdout > 0 ? model.evaluate(log, Split.heldOut(holdout)) : model.evaluate(testLog, Split.ALL);
            metrics.whyNoAuc().ifPresent(reason -> listener.note("AUC is undefined: " + reason + "."));
            return new RunSummary(
                    pace.examples(),
                    pace.steps(),
                    pace.examplesPerSecond(),
                    (double) (System.nanoTime() - startNanos) / 1e9,
                    metrics.auc(),
                    metrics.logLoss(),
                    manifest.digest(),
                    pace.stallFraction(),
                    model.plan());
        }
    }

    private ModelSpec infer(Log log) {
        ModelSpec spec = Inference.infer(log, settings);
        listener.note("The columns are read like this:");
        SchemaText.describe(spec).forEach(listener::note);
        listener.note("To change a column: --set data.features.COLUMN.kind=category, number or ignore.");
        listener.note(
                "To size a category's table: --set tables.COLUMN.rows=N. To turn the label round: --set data.positive=VALUE.");
        return spec;
    }

    private Pace train(LiveModel model, Log log, double holdout) {
        TrainSettings train = settings.train();
        Split split = Split.training(holdout);
        long rows = split.countIn(log);
        if (rows == 0) {
            throw new BadInputException(
                    "All " + log.rows() + " rows are held out, and none is left to train on. Lower train.holdout.");
        }
        listener.note("Training on " + Wording.count(rows) + " rows for " + train.epochs()
                + (train.epochs() == 1 ? " epoch" : " epochs")
                + (holdout > 0 ? ", with " + Wording.count(log.rows() - rows) + " more held out." : "."));
        var pace = new Pace(Math.ceilDiv(rows, train.batchSize()) * train.epochs(), model::stalledNanos);
        model.train(log, split, step -> {
            float loss = step.output().loss();
            if (!Float.isFinite(loss)) {
                throw new BadInputException(
                        "The loss is " + loss + " at step " + step.updates()
                                + ", so nothing was saved. Lower model.learning-rate or tables.default.learning-rate, or give large numbers a transform.");
            }
            pace.stepEnded(step.updates(), step.examples());
            listener.progress(pace.examples(), rows * train.epochs(), loss);
        });
        return pace;
    }
}
