package dev.sparrow.runtime.internal.train;

import dev.sparrow.actors.internal.StepResult;
import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.BatchReader;
import dev.sparrow.data.internal.input.ExampleBlocks;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.EarlyStopping;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.assignment.RunEvents;
import dev.sparrow.runtime.internal.assignment.RunInput;
import dev.sparrow.runtime.internal.checkpoint.PendingSave;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.evaluate.Calibration;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.pipeline.ModelRunner;
import dev.sparrow.runtime.internal.pipeline.StepLoop;
import dev.sparrow.runtime.internal.pipeline.ThroughputTimer;
import dev.sparrow.runtime.internal.protocol.TrainingReport;
import dev.sparrow.runtime.internal.protocol.TrainingVerdict;
import dev.sparrow.runtime.internal.report.TimedSteps;
import dev.sparrow.runtime.internal.report.TimelineFile;
import dev.sparrow.runtime.internal.shard.Instruments;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** One process's work on an assignment. It is the same alone and as a node. For one thread. */
final class TrainingWorker implements StepLoop.Pause {
    private record Unreported(PendingSave save, TrainingReport.Saving start, boolean finished) {}

    private final Assignment assignment;
    private final RunInput input;
    private final ModelRunner model;

    private final GroupMember member;
    private final Optional<TrialObserver> trial;
    private final StepReports reports;
    private final TimedSteps timed;
    private ThroughputTimer timer;
    private List<Double> offsets;
    private long enqueued;
    private Optional<Unreported> unreported = Optional.empty();

    private TrainingWorker(
            Assignment assignment,
            RunInput input,
            ModelRunner model,
            GroupMember member,
            Optional<TrialObserver> trial) {
        this.trial = trial;
        this.assignment = assignment;
        this.input = input;
        this.model = model;
        this.member = member;
        reports = new StepReports(member, targets());
        offsets = targets().offsets();
        timed = new TimedSteps(model.shards().stopwatch(), assignment.leastSteps() - assignment.stepsDone());
        timer = newTimer();
    }

    static void work(
            Assignment assignment,
            RunInput input,
            GroupMember member,
            Instruments instruments,
            Meters meters,
            Optional<TrialObserver> trial) {
        Settings own = assignment.settings();
        GroupMember.Formed group = member.form(
                own,
                // A rate that has decayed to nothing would learn no held-out event.
                assignment.progress().isInLastPass()
                        ? Schedule.CONSTANT
                        : own.train().schedule().over(assignment.leastSteps()),
                Clock.at(assignment.stepsDone()),
                instruments,
                Optional.empty());
        try (SavedModel kept = assignment.openKept().orElse(null);
                var model = new ModelRunner(assignment.model(), assignment.loads(), group.settings(), group.start());
                var _ = meters.watch(model.shards())) {
            member.planned(model.shards().planHash());
            new TrainingWorker(assignment, input, model, member, trial).work(Optional.ofNullable(kept));
        }
    }

    @Override
    public boolean isDue() {
        long every = assignment.settings().train().checkpointEvery().orElse(0);
        boolean dueByCount = every > 0 && ++enqueued % every == 0;
        Optional<TrainingVerdict.Go> verdict = reports.enqueued(
                unreported.filter(open -> open.save().isWritten()).isPresent());
        if (verdict.filter(TrainingVerdict.Go::publish).isPresent()) {
            endSave();
        }
        return verdict.filter(TrainingVerdict.Go::checkpoint).isPresent() || dueByCount;
    }

    @Override
    public void take(InputOrder.Cursor next) {
        settle();
        save(next, false);
        timed.training();
    }

    private void work(Optional<SavedModel> kept) {
        if (input instanceof RunDatasets datasets
                && trial.filter(TrialObserver::filesAreChecked).isEmpty()) {
            model.check(datasets.validation());
            model.check(datasets.test());
        }
        kept.ifPresentOrElse(
                saved -> model.weights().readInPlace(saved, testExamples()),
                () -> assignment.loadInto(model.weights()));
        member.ask(new TrainingReport.Loaded());
        timer = newTimer();
        Optional<InputOrder.Cursor> end =
                assignment.task() == Assignment.Task.TRAIN ? train() : Optional.of(assignment.cursor());
        if (end.isEmpty()) {
            return;
        }
        if (assignment.task() != Assignment.Task.EVALUATE) {
            // The rows are written behind the calibration, and read back behind the test.
            save(end.get(), true);
            if (input instanceof RunDatasets datasets) {
                calibrate(datasets);
                datasets.requireUnchanged();
            }
            endSave();
        }
        // As a saved model is opened, so that eval gives the same bits.
        model.weights().shiftOutputs(offsets);
        offsets = targets().firstOffset(0);
        judge(RunDatasets::testRows);
    }

    /** Returns where the input ended, or nothing if the model to keep is a checkpoint. */
    private Optional<InputOrder.Cursor> train() {
        Optional<EarlyStopping> stopping = assignment.earlyStopping();
        ExampleBlocks examples = input.examples(assignment);
        // Events are judged from a checkpoint, so that checkpoint does not know the verdict.
        boolean judgesCheckpoints = input instanceof RunEvents;
        boolean isUnjudged = judgesCheckpoints
                && stopping.filter(rule -> rule.checksAt(assignment.stepsDone()))
                        .isPresent();
        try (var reader = model.reader(examples, input.order(assignment, examples), assignment.cursor())) {
            for (; ; isUnjudged = false) {
                if (!isUnjudged) {
                    trainUpToCheck(reader, stopping);
                }
                if (stopping.isEmpty()) {
                    return Optional.of(reader.cursor());
                }
                if (judgesCheckpoints && !isUnjudged) {
                    save(reader.cursor(), false);
                    endSave();
                }
                Verdict verdict = judge(RunDatasets::validationRows);
                if (!(verdict instanceof TrainingVerdict.Go go)) {
                    return verdict instanceof TrainingVerdict.Keep ? Optional.of(reader.cursor()) : Optional.empty();
                }
                if (go.checkpoint() && !judgesCheckpoints) {
                    save(reader.cursor(), false);
                }
            }
        }
    }

    private void trainUpToCheck(BatchReader reader, Optional<EarlyStopping> stopping) {
        enqueued = timer.steps();
        timed.training();
        model.train(
                reader,
                stopping.map(rule -> rule.checkAfter(enqueued) - enqueued).orElse(Long.MAX_VALUE),
                this::stepEnded,
                this);
        settle();
        endSave();
    }

    private void stepEnded(StepResult step) {
        timer.stepEnded(step.updates(), step.examples());
        timed.stepEnded(step.step(), step.updates());
        reports.ended(step);
    }

    /** The supervisor sees every loss before anything is saved. */
    private void settle() {
        timed.pausing();
        reports.settle();
    }

    /** It is left to be written behind the steps that follow. */
    private void save(InputOrder.Cursor next, boolean finished) {
        endSave();
        var start = new TrainingReport.Saving(next, effort());
        boolean stops = member.ask(start) instanceof TrainingVerdict.AwaitSave;
        unreported = Optional.of(new Unreported(
                model.weights().save(member.segments(), assignment.progress().run(), timer.steps()), start, finished));
        if (stops && !finished) {
            endSave();
        }
    }

    /** Returns once the supervisor has the segments of the save that is under way, if any. */
    private void endSave() {
        Optional<Unreported> ending = unreported;
        unreported = Optional.empty();
        ending.ifPresent(open -> member.saved(open.save().await(), open.finished(), open.start()));
    }

    private Verdict judge(BiFunction<RunDatasets, Progress, RunDatasets.Rows> rows) {
        TrainingReport.Effort effort = effort();
        String timeline = member.sideChannel().put(timed.take(), TimelineFile::write);
        return member.ask(
                switch (input) {
                    case RunDatasets datasets ->
                        new TrainingReport.Scored(
                                measure(rows.apply(datasets, assignment.progress()), Evaluation.ofScores(targets())),
                                timeline,
                                effort);
                    case RunEvents _ -> new TrainingReport.AwaitsRanking(timeline, effort);
                });
    }

    private void calibrate(RunDatasets datasets) {
        Calibration.rowsFor(assignment, datasets).ifPresent(rows -> {
            var report = new TrainingReport.Calibrating(measure(rows, Evaluation.ofOutputs(targets())));
            offsets = ((TrainingVerdict.Offsets) member.ask(report)).byLabel();
        });
    }

    /** Returns the name of the metrics in the side channel. */
    private String measure(RunDatasets.Rows rows, Evaluation metrics) {
        model.score(rows.dataset(), rows.split(), (outputs, targets) -> {
            for (int label = 0; label < outputs.length; label++) {
                outputs[label] = (float) (outputs[label] + offsets.get(label));
            }
            metrics.add(outputs, targets);
            if (trial.isPresent()) {
                trial.get().scored(outputs, targets);
            }
        });
        return member.sideChannel().put(metrics, Evaluation::writeIn);
    }

    private long testExamples() {
        return input instanceof RunDatasets datasets
                ? datasets.testRows(assignment.progress()).estimatedCount()
                : 0;
    }

    private Targets targets() {
        return assignment.model().schema().targets();
    }

    private TrainingReport.Effort effort() {
        return timer.effort(model.shards().counters(), model.shards().actors().sent());
    }

    private ThroughputTimer newTimer() {
        return new ThroughputTimer(
                assignment.stepsDone(), assignment.leastSteps(), model.shards().actors()::stalledNanos);
    }
}
