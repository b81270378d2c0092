package dev.sparrow.runtime.internal.stream;

import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.EncodedBatches;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.checkpoint.PendingSave;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.pipeline.ModelRunner;
import dev.sparrow.runtime.internal.pipeline.StepLoop;
import dev.sparrow.runtime.internal.pipeline.ThroughputTimer;
import dev.sparrow.runtime.internal.protocol.StreamReport;
import dev.sparrow.runtime.internal.protocol.StreamVerdict;
import dev.sparrow.runtime.internal.protocol.TrainingReport;
import dev.sparrow.runtime.internal.shard.Instruments;
import java.util.List;
import java.util.Optional;

/** One process's work on a stream: it does what the supervisor says, one thing at a time. It is the same alone and as a node. For one thread. */
public final class StreamWorker {
    private final Assignment assignment;
    private final ModelRunner model;
    private final GroupMember member;
    private final EncodedBatches batches;
    private final ThroughputTimer timer;
    private Optional<PendingSave> save = Optional.empty();

    private StreamWorker(Assignment assignment, ModelRunner model, GroupMember member) {
        this.assignment = assignment;
        this.model = model;
        this.member = member;
        batches = model.encodedBatches();
        timer = new ThroughputTimer(
                assignment.stepsDone(), assignment.stepsDone(), model.shards().actors()::stalledNanos);
    }

    public static void work(Assignment assignment, GroupMember member, Instruments instruments, Meters meters) {
        Settings own = assignment.settings();
        GroupMember.Formed group = member.form(
                own,
                own.train().schedule().over(assignment.leastSteps()),
                Clock.at(assignment.stepsDone()),
                instruments,
                Optional.empty());
        try (var model = new ModelRunner(assignment.model(), assignment.loads(), group.settings(), group.start());
                var _ = meters.watch(model.shards())) {
            member.planned(model.shards().planHash());
            assignment.loadInto(model.weights());
            member.ask(new TrainingReport.Loaded());
            new StreamWorker(assignment, model, member).work();
        }
    }

    private void work() {
        String scores = "";
        while (true) {
            var ready = new StreamReport.Ready(
                    scores,
                    save.filter(PendingSave::isWritten).isPresent(),
                    timer.effort(
                            model.shards().counters(), model.shards().actors().sent()));
            scores = "";
            switch ((StreamVerdict) member.ask(ready)) {
                case StreamVerdict.Learn(String portion) -> scores = learn(portion);
                case StreamVerdict.Snapshot _ ->
                    save = Optional.of(model.weights()
                            .save(member.segments(), assignment.progress().run(), timer.steps()));
                case StreamVerdict.Collect _ -> {
                    List<Segment> written = save.orElseThrow().await();
                    save = Optional.empty();
                    member.saved(written, false, ready);
                }
                case StreamVerdict.Wait _ -> {}
                case StreamVerdict.Halt _ -> {
                    return;
                }
            }
        }
    }

    /** Returns the name of the scores in the side channel. A step's forward pass gives them, before its update. */
    private String learn(String portion) {
        SharedBatches shared = member.sideChannel()
                .take(
                        List.of(portion),
                        SharedBatches.class,
                        (folder, _) -> SharedBatches.read(
                                folder, portion, assignment.model().rowFormat()));
        var scores = new PriorScores(assignment.model().rowFormat().labels());
        model.train(
                batches.of(shared.batches()),
                Long.MAX_VALUE,
                step -> {
                    timer.stepEnded(step.updates(), step.examples());
                    scores.add(step, batches.factorFor(step.examples()));
                },
                StepLoop.Pause.NEVER);
        return member.sideChannel().put(scores, PriorScores::writeIn);
    }
}
