package dev.sparrow.runtime.internal;

import dev.sparrow.actors.internal.StepResult;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.SchemaText;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.planner.internal.PlanText;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One run, from files to a saved and evaluated model.
 *
 * @param stopWanted is asked after each step
 */
public record TrainingRun(
        Overrides overrides,
        List<Path> inputs,
        List<Path> tests,
        Optional<Path> initialWeights,
        boolean resume,
        TrainingListener listener,
        BooleanSupplier stopWanted,
        Instruments instruments) {
    public TrainingResult run(Path modelFolder) {
        long startNanos = System.nanoTime();
        Settings given = overrides.settings();
        try (var folder = ModelFolder.claim(modelFolder)) {
            Optional<Resumption> resumed = Resumption.find(folder, resume, overrides, listener::note);
            Settings settings = resumed.map(Resumption::settings).orElse(given);
            try (var files = Inputs.open(inputs, tests, settings)) {
                Beginning beginning = Beginning.of(files, !tests.isEmpty(), initialWeights, settings, resumed);
                files.notes().forEach(listener::note);
                describeColumns(beginning.model());
                return run(beginning, folder, files.training(), files.test(), startNanos);
            }
        }
    }

    private TrainingResult run(Beginning beginning, ModelFolder folder, Log log, Log testLog, long startNanos) {
        Settings settings = beginning.settings();
        var start = new LiveShards.Start(
                settings.train().schedule().over(beginning.stepsInAll()),
                beginning.stepsDone(),
                StoreFolders.forTraining(settings.store(), folder.path()),
                instruments);
        try (var model = new LiveModel(beginning.model(), beginning.loads(), settings, start)) {
            describePlan(model.shards().plan());
            model.check(testLog);
            loadWeights(model.weights(), beginning, folder);
            Optional<Manifest> finished = beginning
                    .resumed()
                    .map(Resumption::manifest)
                    .filter(earlier -> earlier.ending().isPresent());
            finished.ifPresent(folder::dropAllBut);
            Manifest manifest = finished.orElseGet(() -> train(model, beginning, folder, log));
            Manifest.Ending ending = manifest.ending().orElseThrow();
            Measured measured = Measured.read(ending.measured());
            measured.notes(beginning.model().tables().stream().anyMatch(TableSpec::isCollisionFree))
                    .forEach(listener::note);

            var metrics = new Metrics();
            double holdout = beginning.progress().holdout();
            model.score(
                    holdout > 0 ? log : testLog, holdout > 0 ? Split.heldOut(holdout) : Split.ALL, true, metrics::add);
            metrics.whyNoAuc().ifPresent(reason -> listener.note("AUC is undefined: " + reason + "."));
            return new RunSummary(
                    manifest.progress().examples(),
                    manifest.step(),
                    (double) (System.nanoTime() - startNanos) / 1e9,
                    metrics.auc(),
                    metrics.logLoss(),
                    ending.digest(),
                    measured,
                    model.shards().plan());
        }
    }

    private void loadWeights(Weights weights, Beginning beginning, ModelFolder folder) {
        if (beginning.resumed().isEmpty()) {
            initialWeights.ifPresentOrElse(weights::initializeFrom, weights::initialize);
            return;
        }
        try (var saved =
                SavedModel.openManifest(folder.path(), beginning.resumed().get().file())) {
            listener.note(
                    saved.manifest().ending().isPresent()
                            ? "This run has already finished, so nothing is trained."
                            : "Resuming after step " + Wording.count(beginning.stepsDone()) + " of "
                                    + Wording.count(beginning.stepsInAll()) + ".");
            weights.load(saved);
        }
    }

    private Manifest train(LiveModel model, Beginning beginning, ModelFolder folder, Log log) {
        folder.dropLeftovers();
        int epochs = beginning.settings().train().epochs();
        long rows = beginning.rows();
        listener.note(
                "Training on " + Wording.count(rows) + " rows for " + epochs + (epochs == 1 ? " epoch" : " epochs")
                        + (rows < log.rows() ? ", with " + Wording.count(log.rows() - rows) + " more held out." : "."));
        var pace = new Pace(
                beginning.stepsDone(),
                beginning.progress().examples(),
                beginning.stepsInAll(),
                model.shards().actors()::stalledNanos);
        var saver = new Saver(folder, model.weights(), beginning, pace, stopWanted);
        Consumer<StepResult> onStep = step -> {
            float loss = step.loss();
            if (!Float.isFinite(loss)) {
                throw new BadInputException(
                        "The loss is " + loss + " at step " + step.updates() + ", so nothing more was saved."
                                + " Lower model.learning-rate or tables.default.learning-rate, or give large numbers a transform.");
            }
            pace.stepEnded(step.updates(), step.examples());
            listener.progress(pace.examples(), rows * epochs, loss);
        };
        model.train(
                log,
                Split.training(beginning.progress().holdout()),
                beginning.order(log),
                beginning.cursor(),
                onStep,
                saver);
        return saver.finish(pace.measured(model.shards().counters()));
    }

    private void describeColumns(ModelSpec spec) {
        listener.note("The columns are read like this:");
        SchemaText.describe(spec).forEach(listener::note);
        listener.note("To change a column: --set data.features.COLUMN.kind=category, number or ignore.");
        listener.note(
                "To size a category's table: --set tables.COLUMN.rows=N. To turn the label round: --set data.positive=VALUE.");
    }

    /** One device with all in memory needs no word. */
    private void describePlan(Plan plan) {
        PlanText.overMachine(plan).ifPresent(listener::note);
        long onSsd = plan.tables().stream()
                .filter(table -> table.shards().stream().anyMatch(shard -> shard.storage() == Storage.SSD))
                .count();
        if (onSsd > 0 || plan.devices().size() > 1) {
            listener.note(
                    "The plan uses " + plan.devices().size() + (plan.devices().size() == 1 ? " device" : " devices")
                            + ", and keeps " + onSsd + " of " + plan.tables().size()
                            + " tables on SSD. To see where and why, run sparrow plan with the same files and settings.");
        }
    }
}
