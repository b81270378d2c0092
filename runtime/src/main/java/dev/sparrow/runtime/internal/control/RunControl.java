package dev.sparrow.runtime.internal.control;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.config.BadInputException;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.runtime.internal.protocol.GroupReport;
import dev.sparrow.runtime.internal.protocol.GroupVerdict;
import dev.sparrow.runtime.internal.shard.LocalShards;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Answers the rounds of one group. It forms the group, holds it to one plan and gathers its saves. All other rounds go to the
 * leader. For one thread.
 */
public final class RunControl {
    private final RunLeader leader;
    private final SideChannel sideChannel;
    private final Consumer<List<Segment>> adopt;
    private Optional<Plan> plan = Optional.empty();

    /** {@code adopt} brings the segments that members wrote into the model's folder. */
    public RunControl(RunLeader leader, SideChannel sideChannel, Consumer<List<Segment>> adopt) {
        this.leader = leader;
        this.sideChannel = sideChannel;
        this.adopt = adopt;
    }

    /** The reports stand by rank. */
    public Verdict answer(List<Report> reports) {
        try {
            Report first = reports.getFirst();
            if (reports.stream().anyMatch(report -> !report.getClass().equals(first.getClass()))) {
                throw new BadInputException(
                        "The hosts have made different calls. All have to make the same, in the same order.");
            }
            return switch (first) {
                case GroupReport.Devices _ -> form(Report.all(GroupReport.Devices.class, reports));
                case GroupReport.Listening _ ->
                    new GroupVerdict.Endpoints(Report.all(GroupReport.Listening.class, reports).stream()
                            .map(GroupReport.Listening::endpoint)
                            .toList());
                case GroupReport.Planned _ -> requireOnePlan(Report.all(GroupReport.Planned.class, reports));
                case GroupReport.Saved _ -> publish(Report.all(GroupReport.Saved.class, reports));
                default -> leader.answer(reports, sideChannel);
            };
        } catch (BadInputException e) {
            return leader.refuse(e);
        }
    }

    /** The leader's, once the devices are known. */
    Optional<Plan> plan() {
        return plan;
    }

    private Verdict form(List<GroupReport.Devices> reports) {
        var devices = GroupVerdict.Devices.of(reports);
        plan = leader.plan(devices.all());
        return devices;
    }

    private Verdict requireOnePlan(List<GroupReport.Planned> reports) {
        long expected = plan.map(LocalShards::hashOf).orElse(reports.getFirst().hash());
        if (reports.stream().anyMatch(report -> report.hash() != expected)) {
            throw new BadInputException(leader.whyPlansDiffer());
        }
        plan.ifPresent(leader::planned);
        return new GroupVerdict.Proceed();
    }

    private Verdict publish(List<GroupReport.Saved> reports) {
        List<Segment> segments =
                reports.stream().flatMap(report -> report.segments().stream()).toList();
        adopt.accept(segments);
        leader.publish(new Save(
                segments,
                reports.getFirst().finished(),
                reports.stream().map(GroupReport.Saved::state).toList()));
        return new GroupVerdict.Proceed();
    }
}
