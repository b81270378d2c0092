package dev.sparrow.runtime.internal.stream;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.stream.EventFeed;
import dev.sparrow.data.internal.stream.Journal;
import dev.sparrow.data.internal.stream.Places;
import dev.sparrow.data.internal.stream.Portion;
import dev.sparrow.data.internal.stream.StreamSource;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.published.LearntBatch;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.model.internal.saved.SegmentWriter;
import dev.sparrow.model.internal.saved.StreamFolder;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.cluster.RestartableLeader;
import dev.sparrow.runtime.internal.control.Save;
import dev.sparrow.runtime.internal.control.SideChannel;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.meter.StreamMeters;
import dev.sparrow.runtime.internal.protocol.GroupVerdict;
import dev.sparrow.runtime.internal.protocol.StreamReport;
import dev.sparrow.runtime.internal.protocol.StreamVerdict;
import dev.sparrow.runtime.internal.protocol.TrainingReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Leads a run on a stream. It alone reads the source, and hands the workers one portion after another. A checkpoint is taken between
 * two portions, with the place in the stream after the first, so each event is learnt once whatever is lost. For one thread.
 */
public final class StreamSupervisor implements RestartableLeader, AutoCloseable {
    /** The workers hear from it, and it looks for a stop, at least this often. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(50);

    /** What a run on a stream has besides its assignment. Any thread may add to {@code notes}. */
    public record Setup(
            StreamSource source,
            Optional<Journal.Replay> replay,
            Optional<Versions> versions,
            ModelFolder folder,
            TrainingListener listener,
            Queue<String> notes,
            BooleanSupplier stopWanted) {}

    /** Where the run stood when the workers took the snapshot that they are writing. */
    private record Snapshot(long step, Progress progress, List<LearntBatch> recent, boolean publishes) {}

    private final Setup setup;
    private final Meters.Run runMeters;
    private final StreamMeters meters;
    private final StreamSaves saves;
    private final Consumer<Plan> onPlan;
    private Assignment assignment;
    private RunningMetrics metrics;
    private Optional<EventFeed> feed = Optional.empty();
    private Optional<Snapshot> snapshot = Optional.empty();
    private Optional<Path> portionFile = Optional.empty();
    private List<EncodedRows> underWay = List.of();
    private List<TrainingReport.Effort> efforts = List.of();
    private Places places = new Places(List.of());
    private StreamPosition position = StreamPosition.at(List.of());
    private long steps;
    private long examples;
    private long snapshotStep;
    private long dueAt;
    private boolean isSaved;
    private boolean isUrgent;
    private boolean isOffered;
    private boolean isEnding;
    private boolean halted;

    public StreamSupervisor(Assignment first, Setup setup, Meters all, Meters.Run runMeters, Consumer<Plan> onPlan) {
        assignment = first;
        this.setup = setup;
        this.runMeters = runMeters;
        this.onPlan = onPlan;
        metrics = new RunningMetrics(first);
        meters = new StreamMeters(all, first.model().schema().targets().names());
        saves = new StreamSaves(first, setup.folder(), setup.versions(), meters);
    }

    /** What is left to do. All that was not saved is forgotten, and read again. */
    public Assignment next() {
        if (feed.isPresent() && setup.replay().isPresent()) {
            throw new BadInputException(
                    "The nodes have changed, which a replay cannot follow. Start it again, with another --out.");
        }
        assignment = saves.saved();
        feed.ifPresent(EventFeed::close);
        feed = Optional.empty();
        snapshot = Optional.empty();
        metrics = new RunningMetrics(assignment);
        steps = assignment.stepsDone();
        snapshotStep = steps;
        examples = assignment.progress().position().examples();
        position = assignment.progress().stream().orElseThrow();
        places = new Places(position.places());
        isSaved = assignment.manifest().isPresent();
        isOffered = false;
        dueAt = System.nanoTime();
        meters.read(examples, position, 0);
        return assignment;
    }

    public List<TrainingReport.Effort> efforts() {
        return efforts;
    }

    public Evaluation metrics() {
        return metrics.sinceStart();
    }

    /** Call it once the run has halted. */
    public Manifest finish(RunFigures measured) {
        return saves.finish(measured);
    }

    /** Counts a version that could not be saved, for what has ended the run. */
    public void holdBack() {
        saves.holdBack(steps, "its weights are not finite");
    }

    @Override
    public long step() {
        return steps;
    }

    @Override
    public long savedStep() {
        return saves.saved().stepsDone();
    }

    @Override
    public boolean hasHalted() {
        return halted;
    }

    @Override
    public void stopIfWanted() {
        if (setup.stopWanted().getAsBoolean() && feed.isEmpty()) {
            throw new CancellationException(
                    "The run stopped while it waited for nodes. To go on, run the same command.");
        }
    }

    @Override
    public Optional<Plan> plan(List<DeviceSettings> devices) {
        return Optional.of(assignment.runtimeSpec().plan(assignment.settings().withDevices(devices)));
    }

    @Override
    public void planned(Plan plan) {
        onPlan.accept(plan);
    }

    @Override
    public Verdict refuse(BadInputException cause) {
        throw cause;
    }

    @Override
    public Verdict answer(List<Report> reports, SideChannel sideChannel) {
        Verdict verdict = switch (reports.getFirst()) {
            case TrainingReport.Loaded _ -> loaded();
            case StreamReport.Ready _ -> ready(Report.all(StreamReport.Ready.class, reports), sideChannel);
            default -> throw new BadInputException("A node is an embedded runtime, which cannot train for a run.");
        };
        halted = verdict instanceof StreamVerdict.Halt;
        tellNotes();
        return verdict;
    }

    @Override
    public void publish(Save save) {
        Snapshot taken = snapshot.orElseThrow();
        snapshot = Optional.empty();
        saves.add(
                save.manifest(assignment.model(), taken.step(), taken.progress(), assignment.settings()),
                feed.orElseThrow()::sync,
                taken.recent(),
                taken.publishes());
    }

    @Override
    public void close() {
        try (meters;
                var _ = feed.orElse(null)) {
            saves.close();
        } finally {
            tellNotes();
        }
    }

    private Verdict loaded() {
        saves.goOn();
        feed = Optional.of(new EventFeed(
                setup.source(),
                assignment.model(),
                assignment.settings(),
                assignment.progress(),
                StreamFolder.in(setup.folder().path()),
                setup.replay(),
                setup.notes()::add));
        return new GroupVerdict.Proceed();
    }

    private StreamVerdict ready(List<StreamReport.Ready> reports, SideChannel sideChannel) {
        efforts = reports.stream().map(StreamReport.Ready::effort).toList();
        if (!reports.getFirst().scores().isEmpty()) {
            portionFile.ifPresent(FileIo::deleteTree);
            learnt(sideChannel.take(
                    reports.stream().map(StreamReport.Ready::scores).toList(),
                    PriorScores.class,
                    (folder, names) ->
                            PriorScores.take(assignment.model().rowFormat().labels(), folder, names)));
        }
        isEnding = isEnding || setup.stopWanted().getAsBoolean();
        while (isEnding) {
            Optional<Portion> last = feed.orElseThrow().drain();
            if (last.isEmpty()) {
                break;
            }
            Optional<StreamVerdict> verdict = handOut(last, sideChannel);
            if (verdict.isPresent()) {
                return verdict.get();
            }
        }
        if (snapshot.isPresent()) {
            boolean isWritten = reports.stream().allMatch(StreamReport.Ready::written);
            return isWritten || isEnding
                    ? new StreamVerdict.Collect()
                    : nextPortion(Duration.ZERO, sideChannel).orElseGet(StreamVerdict.Collect::new);
        }
        if (isEnding || !saves.isBusy()) {
            runMeters.checkpointed(saves.saved().stepsDone());
            Optional<StreamVerdict> saving = saveIfDue();
            if (saving.isPresent()) {
                return saving.get();
            }
        }
        return isEnding
                ? new StreamVerdict.Halt()
                : nextPortion(LONGEST_WAIT, sideChannel).orElseGet(StreamVerdict.Wait::new);
    }

    /** The first checkpoint is due at once, since it keeps the schema. So is the first version, for a server that waits for one. */
    private Optional<StreamVerdict> saveIfDue() {
        boolean isTime = isEnding || System.nanoTime() - dueAt >= 0;
        boolean offers = !isOffered && steps > 0 && (isTime || (snapshotStep == 0 && saves.lacksFirstVersion()));
        long every = assignment.settings().train().checkpointEvery().orElse(0);
        boolean takes = !isSaved && (isTime || offers || isUrgent || (every > 0 && steps - snapshotStep >= every));
        if (offers || (takes && isTime)) {
            dueAt = System.nanoTime() + assignment.settings().publish().every().toNanos();
            isOffered |= offers;
            report();
        }
        if (!takes) {
            if (offers) {
                saves.publish();
            }
            return Optional.empty();
        }
        var whole = new StreamPosition(
                places.all(),
                position.badRecords(),
                position.badFiles(),
                position.journalBytes(),
                position.setAsideBytes());
        snapshot = Optional.of(
                new Snapshot(steps, assignment.progress().at(examples, whole), saves.recentEvents(), offers));
        snapshotStep = steps;
        isSaved = true;
        isUrgent = false;
        return Optional.of(new StreamVerdict.Snapshot());
    }

    private Optional<StreamVerdict> nextPortion(Duration most, SideChannel sideChannel) {
        return handOut(feed.orElseThrow().next(most), sideChannel);
    }

    /** Empty if there is nothing to learn. */
    private Optional<StreamVerdict> handOut(Optional<Portion> next, SideChannel sideChannel) {
        next.ifPresent(this::take);
        return next.map(Portion::batches)
                .filter(batches -> !batches.isEmpty())
                .map(batches ->
                        new StreamVerdict.Learn(sideChannel.put(new SharedBatches(batches), (shared, folder) -> {
                            portionFile = Optional.of(
                                    shared.writeIn(folder, assignment.model().rowFormat()));
                            return FileIo.nameOf(portionFile.get());
                        })));
    }

    /** The workers learn it before they report again, so the position may move at once. */
    private void take(Portion portion) {
        // A restart would find another end, and skip what lies between.
        isUrgent |= assignment.settings().kafka().startsAtEnd()
                && portion.changes().stream()
                        .anyMatch(change -> places.get(change.name()).isEmpty());
        portion.changes().forEach(places::apply);
        position = portion.position();
        steps += portion.batches().size();
        examples += portion.batches().stream().mapToLong(EncodedRows::size).sum();
        underWay = portion.batches();
        isSaved = false;
        isOffered &= portion.batches().isEmpty();
        isEnding |= portion.isLast();
        meters.read(examples, position, feed.orElseThrow().lag());
    }

    private void learnt(PriorScores scores) {
        if (!Double.isFinite(scores.loss())) {
            throw new BadInputException(
                    "The loss is " + SegmentWriter.NOT_FINITE + " by step " + Wording.count(steps)
                            + ", so nothing more was saved."
                            + " Run the same command with a lower model.learning-rate or tables.default.learning-rate. It goes on from the last checkpoint.");
        }
        metrics.add(scores);
        for (int step = 0; step < underWay.size(); step++) {
            saves.learnt(
                    new LearntBatch(steps - underWay.size() + step + 1, underWay.get(step), scores.outputsOf(step)));
        }
        int events = scores.events();
        runMeters.stepped(steps, events, (float) (scores.loss() / events));
        setup.listener().progress(examples, 0, scores.loss() / events);
    }

    private void report() {
        Evaluation latest = metrics.latest();
        meters.measured(latest.figures().labels());
        if (latest.examples() > 0 || position.badRecords() + position.badFiles() > 0) {
            setup.notes()
                    .add(StreamNotes.progress(
                            examples,
                            position,
                            latest,
                            StreamFolder.in(setup.folder().path())));
        }
    }

    /** The listener is called on this thread alone. */
    private void tellNotes() {
        for (String line = setup.notes().poll();
                line != null;
                line = setup.notes().poll()) {
            setup.listener().note(line);
        }
    }
}
