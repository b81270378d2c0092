package dev.sparrow.runtime.internal.train;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.stream.FirstEvents;
import dev.sparrow.data.internal.stream.Journal;
import dev.sparrow.data.internal.stream.StreamSource;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.metrics.Quality;
import dev.sparrow.model.internal.metrics.QualityText;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.SegmentWriter;
import dev.sparrow.model.internal.saved.StreamFolder;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.assignment.StreamAssignment;
import dev.sparrow.runtime.internal.checkpoint.ParentModel;
import dev.sparrow.runtime.internal.checkpoint.Resumption;
import dev.sparrow.runtime.internal.cluster.ElasticCluster;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.stream.StreamNotes;
import dev.sparrow.runtime.internal.stream.StreamSupervisor;
import dev.sparrow.runtime.internal.stream.StreamWorker;
import dev.sparrow.runtime.internal.stream.Versions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * One run on a stream, until it is stopped. It always goes on from what its folder holds.
 *
 * @param replayed the folder of a run whose very batches it is to learn, and then end
 * @param notes takes the lines of other threads, for the listener
 */
public record StreamRun(
        TrainingRun run,
        StreamSource source,
        Optional<Versions> versions,
        Optional<Path> replayed,
        Queue<String> notes) {
    public TrainingResult run(Path modelFolder) {
        long startNanos = System.nanoTime();
        requireNoOtherFiles();
        Overrides overrides = StreamAssignment.forStream(run.overrides());
        StreamAssignment.requireFit(overrides.settings());
        Optional<Manifest> original = replayed.map(StreamRun::lastSaveIn);
        Optional<Journal.Replay> replay = original.map(saved -> new Journal.Replay(
                StreamFolder.in(replayed.orElseThrow()),
                saved.progress().stream().orElseThrow(),
                saved.progress().position().examples()));
        try (var folder = ModelFolder.claim(modelFolder);
                var meters = new Meters(overrides.settings().metrics(), run.listener()::note);
                var progress = meters.new Run()) {
            try {
                Assignment first = begin(folder, overrides, replay);
                RunNotes.of(first.model()).forEach(run.listener()::note);
                run.listener().note(StreamNotes.starting(first, source));
                var setup = new StreamSupervisor.Setup(
                        source, replay, versions, folder, run.listener(), notes, run.stopWanted());
                try (ElasticCluster cluster = run.nodes()
                        .map(wanted -> new ElasticCluster(
                                wanted, LaunchedNode.class, first.settings(), folder, run.listener()::note, progress))
                        .orElse(null)) {
                    TrainingResult result = lead(
                            first,
                            setup,
                            new RunSession(
                                    run,
                                    first.settings(),
                                    folder,
                                    Optional.ofNullable(cluster),
                                    meters,
                                    progress,
                                    startNanos));
                    original.ifPresent(saved -> requireReplayed(saved, result));
                    return result;
                }
            } finally {
                if (!folder.files().hasSave()) {
                    FileIo.deleteTree(StreamFolder.in(modelFolder));
                }
            }
        }
    }

    private void requireReplayed(Manifest original, TrainingResult result) {
        long events = original.progress().position().examples();
        boolean isStopped = run.stopWanted().getAsBoolean();
        if (result.examples() != events && !isStopped) {
            throw new BadInputException("The replay has learnt " + Wording.count(result.examples(), "event")
                    + ", but its run learnt " + Wording.count(events)
                    + ". The source no longer has them all under the same names, or the run's journal was full.");
        }
        original.weightsDigest()
                .filter(_ -> !isStopped)
                .ifPresent(
                        digest -> run.listener()
                                .note(
                                        digest.equals(result.weightsDigest())
                                                ? "The replay has the very weights of its run."
                                                : "Warning: the replay has other weights than its run, whose digest is "
                                                        + digest
                                                        + ". The settings, the devices or --from differ, or a file has changed since."));
    }

    private void requireNoOtherFiles() {
        RunFiles paths = run.paths();
        RunFiles.requireNoCatalogue(paths.items());
        if (!paths.tests().isEmpty() || !paths.validation().isEmpty()) {
            throw new BadInputException(
                    "--follow scores each event before it learns it, and takes no --test or --validation. To judge a version on other files, run eval.");
        }
        if (paths.initialWeights().isPresent()) {
            throw new BadInputException(
                    "--follow takes no --init. Import the weights with train.epochs = 0, and give that model to --from.");
        }
    }

    private static Manifest lastSaveIn(Path folder) {
        try (var saved = SavedModel.openLatest(folder)) {
            if (saved.manifest().progress().stream().isEmpty()) {
                throw new BadInputException("--replay is " + folder + ", which has followed no stream.");
            }
            return saved.manifest();
        }
    }

    private Assignment begin(ModelFolder folder, Overrides overrides, Optional<Journal.Replay> replay) {
        boolean hasBegun = folder.files().hasSave();
        Optional<ParentModel> parent = run.paths()
                .parent()
                .filter(from -> !hasBegun || Files.exists(new ModelFiles(from).finished()))
                .map(from -> ParentModel.open(from, folder.path(), overrides));
        if (hasBegun) {
            Resumption saved = Resumption.find(folder, true, overrides, run.listener()::note)
                    .orElseThrow();
            if (saved.manifest().progress().stream().isEmpty() || replay.isPresent()) {
                throw new BadInputException(folder.path() + " holds a model already. Choose another --out"
                        + (replay.isPresent() ? "." : ", and to start from that model, give it to --from."));
            }
            return new StreamAssignment(saved.settings(), run.network()).resumed(saved, parent, folder);
        }
        FileIo.deleteTree(StreamFolder.in(folder.path()));
        Settings settings = parent.map(ParentModel::settings).orElseGet(overrides::settings);
        StreamAssignment.requireFit(settings);
        var factory = new StreamAssignment(settings, run.network());
        if (parent.isPresent()) {
            return factory.fromParent(parent.get());
        }
        try (var first = new FirstEvents(
                        source, settings, StreamFolder.in(folder.path()), replay, run.listener()::note);
                Dataset events = first.await(this::stopIfWanted)) {
            run.listener().note("The first " + Wording.count(events.rows()) + " events give the schema.");
            Assignment fresh = factory.fromEvents(events, first.start(), run.listener()::note);
            events.notes(fresh.model().schema()).forEach(run.listener()::note);
            return fresh;
        }
    }

    private void stopIfWanted() {
        if (run.stopWanted().getAsBoolean()) {
            throw new CancellationException(
                    "The run stopped before it had events enough for a schema. Nothing was learnt.");
        }
    }

    private TrainingResult lead(Assignment first, StreamSupervisor.Setup setup, RunSession session) {
        var plan = new AtomicReference<Plan>();
        Consumer<Plan> onPlan = chosen -> {
            plan.set(chosen);
            RunNotes.of(chosen).forEach(run.listener()::note);
        };
        session.prepareStore();
        try (var supervisor = new StreamSupervisor(first, setup, session.meters(), session.progress(), onPlan)) {
            try {
                while (!supervisor.hasHalted()) {
                    Assignment next = supervisor.next();
                    session.assign(
                            supervisor,
                            next,
                            member -> StreamWorker.work(next, member, run.instruments(), session.meters()));
                }
            } catch (BadInputException e) {
                if (String.valueOf(e.getMessage()).contains(SegmentWriter.NOT_FINITE)) {
                    supervisor.holdBack();
                }
                throw e;
            }
            TrainingStats measured = TrainingStats.of(supervisor.efforts());
            return summaryOf(
                    supervisor.finish(measured.figures()),
                    supervisor.metrics(),
                    measured,
                    first.runtimeSpec().predict(requireNonNull(plan.get()), first.settings()),
                    session);
        }
    }

    private static RunSummary summaryOf(
            Manifest model, Evaluation metrics, TrainingStats measured, PredictedPlan plan, RunSession session) {
        Progress progress = model.progress();
        StreamPosition position = progress.stream().orElseThrow();
        return new RunSummary(
                progress.position().examples(),
                model.step() - progress.firstStep(),
                model.step(),
                (double) (System.nanoTime() - session.startNanos()) / 1e9,
                metrics.figures(),
                Optional.empty(),
                metrics.examples(),
                Quality.Comparison.of(metrics.firstBinary().flatMap(Quality::of)),
                metrics.examples() == 0
                        ? "No event has come since this start, so nothing was measured."
                        : QualityText.of(metrics, "events, each scored before it was learnt"),
                model.ending().orElseThrow().digest(),
                session.folder().path(),
                measured,
                plan,
                session.cluster().map(used -> new RunSummary.Cluster(used.nodes(), used.recoveries())),
                Optional.of(new RunSummary.SetAside(position.badRecords(), position.badFiles())));
    }
}
