package dev.sparrow.runtime.internal.train;

import static java.util.Objects.requireNonNull;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.planner.internal.PlanText;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.EarlyStopping;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.checkpoint.ParentModel;
import dev.sparrow.runtime.internal.cluster.RestartableLeader;
import dev.sparrow.runtime.internal.control.Save;
import dev.sparrow.runtime.internal.control.SideChannel;
import dev.sparrow.runtime.internal.ensemble.EnsembleStage;
import dev.sparrow.runtime.internal.evaluate.Calibration;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.protocol.GroupVerdict;
import dev.sparrow.runtime.internal.protocol.TrainingReport;
import dev.sparrow.runtime.internal.protocol.TrainingVerdict;
import dev.sparrow.runtime.internal.report.History;
import dev.sparrow.runtime.internal.report.Timeline;
import dev.sparrow.runtime.internal.report.TimelineFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Leads a training run, in the process that started it. It hears the workers' reports, tells the listener, decides when to save
 * and to stop, and alone publishes what they saved. So it always knows where a new start goes on from. For one thread.
 */
final class Supervisor implements RestartableLeader, AutoCloseable {
    /** Where the run stood when the workers took the snapshot that they are writing. */
    private record Snapshot(long step, Progress progress, boolean stops) {}

    /** What a run comes to, besides its time. One on events has no labels to give it metrics. */
    record Outcome(Manifest model, Optional<Evaluation> metrics, Plan plan, History history) {}

    private final ModelFolder folder;
    private final TrainingListener listener;
    private final CheckpointTimer timer;
    private final Meters.Run meters;
    private History history = new History();
    private final Checkpoints checkpoints;
    private final boolean onCluster;
    private ReportPace pace = new ReportPace();
    private boolean halted;
    private Optional<Snapshot> snapshot = Optional.empty();

    /** Steps go on while a manifest is written. Its result is what is left to do from that checkpoint on. */
    private Optional<Background<Assignment>> publishing = Optional.empty();

    /** It ends the run once the checkpoint that is being written, whose losses were all finite, has been published. */
    private Optional<BadInputException> divergence = Optional.empty();

    private Assignment assignment;
    private Optional<Manifest> finished;
    private Optional<Progress.Best> best = Optional.empty();
    private Optional<TrainingStats> stats = Optional.empty();
    private Optional<Outcome> outcome = Optional.empty();
    private @Nullable Plan plan;
    private List<String> unsaid;
    private boolean awaitsEnsemble;
    private Optional<TrialObserver> trial = Optional.empty();
    private Optional<Function<Path, Progress.Best>> ranker = Optional.empty();
    private List<Double> offsets = List.of();
    private long steps;
    private long examples;

    /** {@code rows} counts the held-out ones too. */
    Supervisor(
            Assignment first,
            long rows,
            ModelFolder folder,
            TrainingListener listener,
            BooleanSupplier stopWanted,
            Meters.Run meters,
            boolean onCluster) {
        this.onCluster = onCluster;
        this.folder = folder;
        this.listener = listener;
        this.meters = meters;
        assignment = first;
        unsaid = RunNotes.starting(first, rows);
        timer = new CheckpointTimer(first.settings().train(), stopWanted);
        Optional<Manifest> resumed = first.manifest().map(Manifest::read);
        checkpoints = new Checkpoints(folder);
        finished = resumed.filter(manifest -> manifest.ending().isPresent());
    }

    /** Makes this a trial, which halts once it has a checkpoint to keep. */
    void observeBy(TrialObserver observer) {
        trial = Optional.of(observer);
    }

    /** Makes this a run on events. The function judges the checkpoint with a manifest. */
    void rankBy(Function<Path, Progress.Best> judge) {
        ranker = Optional.of(judge);
    }

    TrainedNetwork trained() {
        return new TrainedNetwork(assignment, stats.orElseThrow().figures(), history);
    }

    /** Makes this the end of a trial's run, whose start has been told. */
    void goOnFrom(TrainedNetwork network) {
        stats = Optional.of(TrainingStats.of(network.measured()));
        history = network.history();
        unsaid = List.of();
    }

    /** What is left to do. All that was not saved is forgotten. */
    Assignment next() {
        endPublishing();
        pace = new ReportPace();
        halted = false;
        snapshot = Optional.empty();
        divergence = Optional.empty();

        steps = assignment.stepsDone();
        examples = assignment.progress().position().examples();
        best = assignment.progress().best();
        offsets = assignment.model().schema().targets().offsets();
        if (assignment.task() == Assignment.Task.TRAIN) {
            history.backTo(steps);
        }
        return assignment;
    }

    Optional<Outcome> outcome() {
        return outcome;
    }

    @Override
    public long step() {
        return steps;
    }

    @Override
    public boolean hasHalted() {
        return halted;
    }

    @Override
    public long savedStep() {
        endPublishing();
        return assignment.stepsDone();
    }

    @Override
    public Optional<Plan> plan(List<DeviceSettings> devices) {
        return Optional.of(assignment.runtimeSpec().plan(assignment.settings().withDevices(devices)));
    }

    @Override
    public void planned(Plan chosen) {
        if (!onCluster
                && assignment.task() != Assignment.Task.SAVE
                && !assignment.progress().isInLastPass()) {
            PlanText.overMachine(chosen).ifPresent(listener::note);
        }
        if (plan == null || plan.devices().size() != chosen.devices().size()) {
            RunNotes.of(chosen).forEach(listener::note);
        }
        // A start that only saves an ensemble has one more input, and is not the run's plan.
        plan = plan == null || assignment.task() == Assignment.Task.TRAIN ? chosen : plan;
    }

    @Override
    public Verdict refuse(BadInputException cause) {
        throw cause;
    }

    @Override
    public Verdict answer(List<Report> reports, SideChannel sideChannel) {
        if (!(reports.getFirst() instanceof TrainingReport.Stepped)
                || publishing.filter(Background::isDone).isPresent()) {
            endPublishing();
        }
        Verdict verdict = switch (reports.getFirst()) {
            case TrainingReport.Loaded _ -> loaded();
            case TrainingReport.Stepped _ -> stepped(Report.all(TrainingReport.Stepped.class, reports));
            case TrainingReport.Saving _ -> saving(Report.all(TrainingReport.Saving.class, reports));
            case TrainingReport.Scored _ -> scored(Report.all(TrainingReport.Scored.class, reports), sideChannel);
            case TrainingReport.AwaitsRanking _ ->
                rank(Report.all(TrainingReport.AwaitsRanking.class, reports), sideChannel);
            case TrainingReport.Calibrating _ ->
                new TrainingVerdict.Offsets(calibrated(metricsOf(
                        Report.all(TrainingReport.Calibrating.class, reports).stream()
                                .map(TrainingReport.Calibrating::metrics)
                                .toList(),
                        sideChannel)));
            default -> throw new BadInputException("A node is an embedded runtime, which cannot train for a run.");
        };
        halted = verdict instanceof TrainingVerdict.Halt;
        return verdict;
    }

    private Verdict loaded() {
        checkpoints.close();
        finished.ifPresentOrElse(folder::dropAllBut, folder::dropLeftovers);
        assignment.manifest().ifPresent(checkpoints::goOnFrom);
        unsaid.forEach(listener::note);
        unsaid = List.of();
        return new GroupVerdict.Proceed();
    }

    private Verdict stepped(List<TrainingReport.Stepped> reports) {
        TrainingReport.Stepped first = reports.getFirst();
        for (int step = 0; step < first.steps().size() && divergence.isEmpty(); step++) {
            TrainingReport.Step whole = first.steps().get(step);
            for (TrainingReport.Stepped other : reports.subList(1, reports.size())) {
                whole = whole.plus(other.steps().get(step));
            }
            stepEnded(whole);
        }
        if (divergence.isPresent() && snapshot.isEmpty()) {
            throw divergence.get();
        }
        int untilNext = onCluster ? pace.reported() : 1;
        if (!first.mayPause()) {
            return new GroupVerdict.Proceed();
        }
        boolean due = snapshot.isEmpty() ? timer.isDue() : timer.isStopWanted();
        boolean publish = divergence.isPresent() || reports.stream().allMatch(TrainingReport.Stepped::written);
        return new TrainingVerdict.Go(untilNext, publish, due);
    }

    private Verdict saving(List<TrainingReport.Saving> reports) {
        measure(reports.stream().map(TrainingReport.Saving::effort).toList());
        InputOrder.Cursor next = reports.getFirst().next();
        Progress progress = assignment
                .progress()
                .at(new Progress.Position(examples, next.epoch(), next.window(), next.rowsTaken()), best);
        snapshot = Optional.of(new Snapshot(steps, progress, timer.isStopping()));
        return timer.isStopping() ? new TrainingVerdict.AwaitSave() : new GroupVerdict.Proceed();
    }

    @Override
    public void publish(Save save) {
        Snapshot taken = snapshot.orElseThrow();
        snapshot = Optional.empty();
        Manifest manifest = save.manifest(
                assignment.model().withOffsets(offsets), taken.step(), taken.progress(), assignment.settings());
        if (save.finished()) {
            finish(manifest);
            return;
        }
        Assignment before = assignment;
        publishing = Optional.of(new Background<>(
                "sparrow-publish", () -> before.from(checkpoints.add(manifest), manifest, Assignment.Task.TRAIN)));
        timer.saved();
        if (divergence.isPresent()) {
            throw divergence.get();
        }
        if (taken.stops()) {
            throw stopped();
        }
    }

    /** Call it before the folder closes. A checkpoint that has been written is still published. */
    @Override
    public void close() {
        try (checkpoints) {
            endPublishing();
            // A run that fails in its test has saved its model all the same.
            finished.filter(_ -> outcome.isEmpty()).ifPresent(folder::dropAllBut);
        }
    }

    /** It comes before any other use of the checkpoints. */
    private void endPublishing() {
        if (publishing.isPresent()) {
            try (Background<Assignment> ending = publishing.get()) {
                publishing = Optional.empty();
                assignment = ending.await();
            }
            meters.checkpointed(assignment.stepsDone());
            if (assignment.task() == Assignment.Task.EVALUATE) {
                finished = assignment.manifest().map(Manifest::read);
            }
        }
    }

    private Verdict scored(List<TrainingReport.Scored> reports, SideChannel sideChannel) {
        Evaluation metrics =
                metricsOf(reports.stream().map(TrainingReport.Scored::metrics).toList(), sideChannel);
        takeTimelines(reports.stream().map(TrainingReport.Scored::timeline).toList(), sideChannel);
        if (finished.isPresent()) {
            return ended(Optional.of(metrics));
        }
        measure(reports.stream().map(TrainingReport.Scored::effort).toList());
        Progress.Best now = bestOf(
                steps, EarlyStopping.meritOf(metrics, assignment.settings().modelIsAuto()), metrics);
        if (metrics.examples() > 0
                && best.filter(earlier -> earlier.step() == steps).isEmpty()) {
            history.validated(steps, metrics.loss(), metrics.figures().auc());
            listener.note(RunNotes.validated(epochs(), metrics, isBetter(now)));
            trial.ifPresent(observer -> observer.validated(epochs(), metrics, isBetter(now)));
        }
        return validated(now);
    }

    private Verdict rank(List<TrainingReport.AwaitsRanking> reports, SideChannel sideChannel) {
        takeTimelines(
                reports.stream().map(TrainingReport.AwaitsRanking::timeline).toList(), sideChannel);
        if (finished.isPresent()) {
            return ended(Optional.empty());
        }
        measure(reports.stream().map(TrainingReport.AwaitsRanking::effort).toList());
        Progress.Best now = ranker.orElseThrow().apply(assignment.manifest().orElseThrow());
        now.ranking().ifPresent(figures -> {
            history.ranked(steps, figures.recall());
            listener.note(RunNotes.ranked(epochs(), figures, isBetter(now)));
        });
        return validated(now);
    }

    private void takeTimelines(List<String> names, SideChannel sideChannel) {
        Timeline timeline = sideChannel.take(names, Timeline.class, TimelineFile::take);
        if (!assignment.progress().isInLastPass()) {
            history.timed(timeline);
        }
    }

    private Verdict ended(Optional<Evaluation> metrics) {
        folder.dropAllBut(finished.orElseThrow());
        outcome = Optional.of(new Outcome(finished.orElseThrow(), metrics, requireNonNull(plan), history));
        return new TrainingVerdict.Halt();
    }

    private double epochs() {
        return (double) examples / (double) assignment.rows();
    }

    private boolean isBetter(Progress.Best now) {
        return best.filter(earlier -> earlier.merit() >= now.merit()).isEmpty();
    }

    /** Decides whether the run goes on, or goes back to its best checkpoint. */
    private Verdict validated(Progress.Best now) {
        boolean better = isBetter(now);
        if (better) {
            best = Optional.of(now);
        }
        long bestStep = best.orElseThrow().step();
        EarlyStopping rule = assignment.earlyStopping().orElseThrow();
        boolean isLast = steps == rule.lastStep();
        if (better && isLast && !assignment.hasEnsemble() && !assignment.hasLastPass() && trial.isEmpty()) {
            return new TrainingVerdict.Keep();
        }
        // A better model of labels has yet to be saved, where one of events was judged by its checkpoint.
        if ((better && ranker.isEmpty()) || !rule.givesUp(steps, bestStep)) {
            return new TrainingVerdict.Go(1, false, better);
        }
        if (bestStep < steps) {
            listener.note("The model no longer improves, so that of step " + Wording.count(bestStep) + " is kept.");
        }
        awaitsEnsemble = assignment.hasEnsemble();
        Path file = folder.files().checkpoint(assignment.progress().run(), bestStep);
        Manifest kept = Manifest.read(file);
        Progress progress = kept.progress().at(kept.progress().position(), best);
        if (assignment.hasLastPass()) {
            listener.note("A short last pass learns the held-out events too.");
            assignment = assignment.from(file, kept, Assignment.Task.TRAIN).with(progress.beforeLastPass());
        } else {
            assignment = assignment.from(file, kept, Assignment.Task.SAVE).with(progress);
        }
        return new TrainingVerdict.Halt();
    }

    /** Once the network is trained, fits the rest of the ensemble, which the next assignment saves with it. */
    void fitEnsemble(RunDatasets datasets, Optional<ParentModel> parent) {
        if (!awaitsEnsemble) {
            return;
        }
        awaitsEnsemble = false;
        listener.note("Fitting a regression, crosses and trees beside the network.");
        EnsembleStage.Result result = EnsembleStage.run(assignment, datasets, parent, this::stopIfWanted);
        result.notes().forEach(listener::note);
        assignment = withEnsemble(assignment, result);
    }

    static Assignment withEnsemble(Assignment network, EnsembleStage.Result result) {
        if (result.ensemble().isEmpty()) {
            return network;
        }
        double offset = StrictMath.log(network.settings().data().files().negativeSampleRate());
        return network.with(network.model().with(result.ensemble()).withOffsets(List.of(offset)))
                .with(judged(network.progress(), result.validation()));
    }

    /** The last few updates leave the mean score off by a tenth or more, which scoring rows with the finished weights can show. */
    private List<Double> calibrated(Evaluation metrics) {
        List<Double> corrected = new ArrayList<>();
        for (Calibration calibration :
                Calibration.of(metrics, assignment.settings().data().files().negativeSampleRate())) {
            calibration.note().ifPresent(listener::note);
            corrected.add(offsets.get(corrected.size()) + calibration.correction());
        }
        offsets = List.copyOf(corrected);
        return offsets;
    }

    @Override
    public void stopIfWanted() {
        if (timer.hasBeenAsked() && timer.isStopWanted()) {
            throw stopped();
        }
    }

    private Evaluation metricsOf(List<String> names, SideChannel sideChannel) {
        Targets targets = assignment.model().schema().targets();
        return sideChannel.take(names, Evaluation.class, (shared, files) -> Evaluation.take(targets, shared, files));
    }

    private static Progress.Best bestOf(long step, double merit, Evaluation validation) {
        return new Progress.Best(
                step,
                merit,
                validation.examples() == 0
                        ? List.of()
                        : List.copyOf(validation.figures().labels().values()),
                Optional.empty());
    }

    /** With the figures of the ensemble in the place of the network's. */
    private static Progress judged(Progress network, Evaluation validation) {
        return network.at(
                network.position(), network.best().map(best -> bestOf(best.step(), best.merit(), validation)));
    }

    private CancellationException stopped() {
        return new CancellationException("The run stopped after step " + savedStep()
                + (assignment.manifest().isPresent() ? ", with a checkpoint in " + folder.path() : "")
                + ". To go on, run the same command with --resume.");
    }

    private void stepEnded(TrainingReport.Step step) {
        steps++;
        if (!Float.isFinite(step.loss())) {
            divergence = Optional.of(
                    new BadInputException(
                            "The loss is " + step.loss() + " at step " + steps + ", so nothing more was saved."
                                    + " Lower model.learning-rate or tables.default.learning-rate, or give large numbers a transform."));
            return;
        }
        examples += step.examples();
        meters.stepped(steps, step.examples(), step.loss());
        history.stepped(steps, step);
        if (assignment.progress().isInLastPass()) {
            return;
        }
        long epochs = Math.max(assignment.settings().train().epochs(), Math.ceilDiv(examples, assignment.rows()));
        listener.progress(examples, assignment.rows() * epochs, step.loss());
    }

    /** A start that only saves has trained nothing to measure, and a last pass too little. */
    private void measure(List<TrainingReport.Effort> efforts) {
        if ((assignment.task() == Assignment.Task.TRAIN
                        && !assignment.progress().isInLastPass())
                || stats.isEmpty()) {
            stats = Optional.of(TrainingStats.of(efforts));
        }
    }

    /** The model is read back while the workers score the test rows. */
    private void finish(Manifest changes) {
        Assignment before = assignment;
        RunFigures measured = stats.orElseThrow().figures();
        publishing = Optional.of(new Background<>(
                "sparrow-publish",
                () -> before.from(
                        folder.files().finished(), checkpoints.finish(changes, measured), Assignment.Task.EVALUATE)));
    }
}
