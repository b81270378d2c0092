package dev.sparrow.runtime.internal.train;

import dev.sparrow.actors.internal.StepResult;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.protocol.TrainingReport;
import dev.sparrow.runtime.internal.protocol.TrainingVerdict;
import dev.sparrow.runtime.internal.report.Ranking;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;

/** Reports a worker's steps, as many at a time as the supervisor asks for, and hears when that wants a checkpoint. For one thread. */
final class StepReports {
    private final GroupMember member;
    private final Label first;
    private final List<TrainingReport.Step> unreported = new ArrayList<>();
    private final Deque<Future<Verdict>> unanswered = new ArrayDeque<>();
    private final Ranking ranking = new Ranking();
    private int untilReport = 1;

    StepReports(GroupMember member, Targets targets) {
        first = targets.labels().getFirst();
        this.member = member;
    }

    void ended(StepResult step) {
        unreported.add(ranking.of(step, first));
    }

    /** Counts a step, and returns what is to be done after it, if anything. Every process hears that after the same step. */
    Optional<TrainingVerdict.Go> enqueued(boolean written) {
        if (--untilReport > 0) {
            return Optional.empty();
        }
        untilReport = 1;
        report(true, written);
        if (unanswered.size() > member.lag() && Threads.await(unanswered.remove()) instanceof TrainingVerdict.Go go) {
            untilReport = go.steps();
            return Optional.of(go);
        }
        return Optional.empty();
    }

    /** Returns once the supervisor has seen every step that has ended. */
    void settle() {
        report(false, false);
        while (!unanswered.isEmpty()) {
            Threads.await(unanswered.remove());
        }
    }

    private void report(boolean mayPause, boolean written) {
        unanswered.add(member.report(new TrainingReport.Stepped(List.copyOf(unreported), mayPause, written)));
        unreported.clear();
    }
}
