package dev.sparrow.runtime.internal.tune;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.assignment.Variations;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.process.JvmOptions;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.shard.StoreFolders;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** One run of {@code tune}, from files to the best model, saved and evaluated. An interrupt of its thread stops it. */
public record TuningRun(
        Overrides overrides,
        List<Path> files,
        List<Path> validation,
        List<Path> tests,
        Budget budget,
        boolean resume,
        TrainingListener listener) {

    public TuningResult run(Path modelFolder) {
        long startNanos = System.nanoTime();
        JvmOptions.require();
        Thread preparation = ActorRuntime.prepare();
        try {
            return run(modelFolder, startNanos);
        } catch (BadInputException | CancellationException e) {
            // An interrupt closes the file that is in use, which is no fault of the file.
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException(
                        "The search was stopped. To go on after its last whole trial, run the same command with --resume.");
            }
            throw e;
        } finally {
            Threads.joinFully(preparation);
        }
    }

    private TuningResult run(Path modelFolder, long startNanos) {
        Settings settings = overrides.settings();
        if (settings.data().events().isPresent()) {
            throw new BadInputException(
                    "tune searches the settings of a model with labels. For a log of events, use train.");
        }
        if (settings.train().epochs() == 0) {
            throw new BadInputException("train.epochs is 0, so there is nothing to tune. Leave the setting out.");
        }
        var paths = new RunFiles(files, validation, tests, List.of(), Optional.empty(), Optional.empty());
        var training = new TrainingRun(
                overrides, paths, Optional.empty(), false, Optional.empty(), listener, () -> false, Instruments.NONE);
        try (var folder = ModelFolder.claim(modelFolder);
                var meters = new Meters(settings.metrics(), listener::note)) {
            Optional<Journal> earlier = journalIn(folder, settings);
            var timer = new TrialTimer(
                    budget, startNanos, earlier.map(Journal::seconds).orElse(0.0), listener);
            try (var datasets = RunDatasets.open(paths, settings, Optional.empty(), timer::passed)) {
                datasets.cacheEncoded();
                return search(
                        new TrialRunner.Context(training, datasets, meters, TrialFolders.in(modelFolder), timer),
                        folder,
                        earlier,
                        startNanos);
            }
        }
    }

    /** Refuses a folder in which the search could not end. */
    private Optional<Journal> journalIn(ModelFolder folder, Settings settings) {
        if (!folder.files().checkpoints().isEmpty()) {
            throw new BadInputException(
                    folder.path()
                            + " holds the checkpoints of an unfinished run of train. Finish that with train --resume, or choose another --out.");
        }
        var _ = StoreFolders.forTraining(settings.store(), folder.path());
        Optional<Journal> earlier = Journal.find(folder.path(), resume);
        if (resume && earlier.isEmpty()) {
            listener.note("There is no search in " + folder.path() + ", so this one starts with its first trial.");
        }
        return earlier;
    }

    private TuningResult search(
            TrialRunner.Context context, ModelFolder folder, Optional<Journal> earlier, long startNanos) {
        Assignment first = context.training().begin(context.datasets());
        var space = new SearchSpace(overrides, first);
        var subject = new Journal.Subject(
                first.progress().inputs(),
                first.progress().holdout(),
                overrides.settings().tree().toConfig(),
                space.keys());
        earlier.ifPresent(journal -> {
            journal.requireSame(subject, folder.path());
            listener.note(Wording.format(
                    "Resuming after trial %d and %.0f s.", journal.trials().size(), journal.seconds()));
        });
        var variations = new Variations(first, context.datasets());
        if (!variations.hasValidationRows()) {
            throw new BadInputException("The log has only " + Wording.count(first.rows(), "row")
                    + " to train on, so none can be spared to judge trials by. Give more rows, or --validation files.");
        }
        if (variations.withholdsRows()) {
            context.timer().allowForRetraining();
        }
        try (var runner = new TrialRunner(context, variations, space)) {
            var search = new Search(context, runner, space, folder);
            return search.finish(search.goOn(earlier.orElseGet(() -> search.start(subject))), startNanos);
        }
    }
}
