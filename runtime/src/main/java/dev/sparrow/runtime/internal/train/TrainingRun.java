package dev.sparrow.runtime.internal.train;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.metrics.LabelFigures;
import dev.sparrow.model.internal.metrics.Quality;
import dev.sparrow.model.internal.metrics.QualityText;
import dev.sparrow.model.internal.safetensors.EnsembleMetadata;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.AssignmentFactory;
import dev.sparrow.runtime.internal.assignment.CustomNetwork;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.checkpoint.ParentModel;
import dev.sparrow.runtime.internal.checkpoint.Resumption;
import dev.sparrow.runtime.internal.cluster.ElasticCluster;
import dev.sparrow.runtime.internal.cluster.Nodes;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.pipeline.KernelWarmUp;
import dev.sparrow.runtime.internal.report.JudgedRows;
import dev.sparrow.runtime.internal.report.RunReport;
import dev.sparrow.runtime.internal.shard.Instruments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One run, from files to a saved and evaluated model.
 *
 * @param nodes empty to train on this process's own devices
 * @param stopWanted is asked between steps
 */
public record TrainingRun(
        Overrides overrides,
        RunFiles paths,
        Optional<CustomNetwork> network,
        boolean resume,
        Optional<Nodes> nodes,
        TrainingListener listener,
        BooleanSupplier stopWanted,
        Instruments instruments) {
    public TrainingResult run(Path modelFolder) {
        long startNanos = System.nanoTime();
        Settings given = overrides.settings();
        Optional<ParentModel> parent = parentFor(modelFolder);
        try (var folder = ModelFolder.claim(modelFolder);
                var meters = new Meters(given.metrics(), listener::note);
                var progress = meters.new Run()) {
            Optional<Resumption> resumed = Resumption.find(folder, resume, overrides, listener::note);
            Settings settings = resumed.map(Resumption::settings)
                    .or(() -> parent.map(ParentModel::settings))
                    .orElse(given);
            // Its nodes start while the files are read.
            try (ElasticCluster cluster = nodes.map(wanted ->
                            new ElasticCluster(wanted, LaunchedNode.class, settings, folder, listener::note, progress))
                    .orElse(null)) {
                var session = new RunSession(
                        this, settings, folder, Optional.ofNullable(cluster), meters, progress, startNanos);
                return settings.data().events().isPresent()
                        ? new EventRun(session).run(resumed)
                        : runOnLabels(session, parent, resumed);
            }
        }
    }

    private TrainingResult runOnLabels(RunSession session, Optional<ParentModel> parent, Optional<Resumption> resumed) {
        RunFiles.requireNoCatalogue(paths.items());
        try (var datasets = RunDatasets.open(
                        paths,
                        session.settings(),
                        resumed.map(saved -> saved.manifest().progress()),
                        listener::reading);
                var _ = KernelWarmUp.startIf(
                        nodes.isEmpty() && KernelWarmUp.paysFor(datasets.training(), session.settings()))) {
            Assignment first = begin(datasets, session.settings(), parent, resumed);
            try (Supervisor supervisor =
                    session.supervisor(first, datasets.training().usedRows())) {
                session.cluster().ifPresent(cluster -> datasets.share(cluster.newInputFolder()));
                session.lead(supervisor, datasets, () -> supervisor.fitEnsemble(datasets, parent));
                return conclude(supervisor, first, datasets, session.folder(), session.cluster(), session.startNanos());
            }
        }
    }

    /** The first assignment of a new run. A search takes this, {@link #trainNetwork} for each trial, and {@link #finish} for the best. */
    public Assignment begin(RunDatasets datasets) {
        return begin(datasets, overrides.settings(), Optional.empty(), Optional.empty());
    }

    /** Trains in this process, and leaves checkpoints in the folder. The assignment has to validate, so no held-out row is scored. */
    public TrainedNetwork trainNetwork(
            Assignment first, RunDatasets datasets, ModelFolder folder, Meters meters, TrialObserver observer) {
        try (var progress = meters.new Run();
                var supervisor = new Supervisor(
                        first, datasets.training().usedRows(), folder, listener, stopWanted, progress, false)) {
            supervisor.observeBy(observer);
            TrainingWorker.work(
                    supervisor.next(),
                    datasets,
                    RunSession.localMember(supervisor, first.settings(), folder),
                    instruments,
                    meters,
                    Optional.of(observer));
            return supervisor.trained();
        }
    }

    /** Saves, evaluates and reports, in a folder that need not be the one that it trained in. */
    public TrainingResult finish(
            TrainedNetwork trained, RunDatasets datasets, ModelFolder folder, Meters meters, long startNanos) {
        Assignment last = trained.assignment();
        try (var progress = meters.new Run();
                var supervisor = new Supervisor(
                        last, datasets.training().usedRows(), folder, listener, stopWanted, progress, false)) {
            supervisor.goOnFrom(trained);
            TrainingWorker.work(
                    supervisor.next(),
                    datasets,
                    RunSession.localMember(supervisor, last.settings(), folder),
                    instruments,
                    meters,
                    Optional.empty());
            return conclude(supervisor, last, datasets, folder, Optional.empty(), startNanos);
        }
    }

    public TrainingRun with(TrainingListener other) {
        return new TrainingRun(overrides, paths, network, resume, nodes, other, stopWanted, instruments);
    }

    private RunSummary conclude(
            Supervisor supervisor,
            Assignment first,
            RunDatasets datasets,
            ModelFolder folder,
            Optional<ElasticCluster> cluster,
            long startNanos) {
        Supervisor.Outcome outcome = supervisor.outcome().orElseThrow();
        RunSummary summary = summaryOf(
                outcome,
                first.runtimeSpec().predict(outcome.plan(), first.settings()),
                folder.path(),
                cluster,
                startNanos);
        reportOf(first, datasets, outcome, summary).writeTo(folder.path(), listener::note);
        return summary;
    }

    /** A run that has a checkpoint needs its parent only for its ensemble. */
    private Optional<ParentModel> parentFor(Path modelFolder) {
        boolean hasBegun = resume && new ModelFiles(modelFolder).hasSave();
        return paths.parent()
                .filter(folder -> !hasBegun || Files.exists(folder))
                .map(folder -> ParentModel.open(folder, modelFolder, overrides));
    }

    private Assignment begin(
            RunDatasets datasets, Settings settings, Optional<ParentModel> parent, Optional<Resumption> resumed) {
        Assignment first = new AssignmentFactory(datasets, paths, settings, parent, resumed, network).assignment();
        boolean needsParent =
                first.hasEnsemble() && first.progress().parent().isPresent() && first.task() == Assignment.Task.TRAIN;
        if (needsParent && parent.isEmpty()) {
            throw new BadInputException(
                    "This run goes on from an ensemble, which it needs until it ends. Give the same --from again.");
        }
        if (!paths.validation().isEmpty()
                && (!first.validates() || first.progress().validation() > 0)) {
            listener.note((settings.train().stopsEarly() ? "Their rows are too few" : "train.epochs is not auto")
                    + ", so the --validation files do not decide when to stop.");
        }
        if (first.model().ensemble().isEmpty()
                && resumed.isEmpty()
                && paths.initialWeights().filter(EnsembleMetadata::isIn).isPresent()) {
            listener.note(
                    "--init holds an ensemble, of which only the network trains on. To keep its crosses and trees, use --from.");
        }
        datasets.notes().forEach(listener::note);
        RunNotes.of(first.model()).forEach(listener::note);
        return first;
    }

    private static RunReport reportOf(
            Assignment first, RunDatasets datasets, Supervisor.Outcome outcome, RunSummary summary) {
        RunDatasets.Rows rows = datasets.testRows(outcome.model().progress());
        return new RunReport(
                summary,
                outcome.model(),
                first.settings(),
                summary.plan(),
                Optional.of(new JudgedRows(
                        rows.dataset(), rows.split(), outcome.metrics().orElseThrow())),
                summary.measured().counts(),
                outcome.history());
    }

    private RunSummary summaryOf(
            Supervisor.Outcome outcome,
            PredictedPlan plan,
            Path folder,
            Optional<ElasticCluster> cluster,
            long startNanos) {
        Manifest manifest = outcome.model();
        Manifest.Ending ending = manifest.ending().orElseThrow();
        TrainingStats measured = TrainingStats.of(ending.measured());
        measured.notes(manifest.model().tables().stream().anyMatch(TableSpec::isCollisionFree))
                .forEach(listener::note);
        Evaluation test = outcome.metrics().orElseThrow();
        test.undefined().forEach(listener::note);
        return new RunSummary(
                manifest.progress().position().examples(),
                manifest.step() - manifest.progress().firstStep(),
                manifest.step(),
                (double) (System.nanoTime() - startNanos) / 1e9,
                test.figures(),
                manifest.progress()
                        .best()
                        .map(Progress.Best::figures)
                        .filter(figures -> !figures.isEmpty())
                        .map(figures -> LabelFigures.of(test.targets().names(), figures)),
                test.examples(),
                Quality.Comparison.of(test.firstBinary().flatMap(Quality::of)),
                QualityText.of(test, manifest.progress().holdout() > 0 ? "held-out rows" : "rows of the test files"),
                ending.digest(),
                folder,
                measured,
                plan,
                cluster.map(used -> new RunSummary.Cluster(used.nodes(), used.recoveries())),
                Optional.empty());
    }
}
