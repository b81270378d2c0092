package dev.sparrow.runtime.internal.control;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.planner.internal.Plan;
import java.util.List;
import java.util.Optional;

/** What sets one kind of run apart, in the process that holds its folder. A {@link RunControl} calls it, from one thread. */
public interface RunLeader {
    /** The plan that the members have to come to on these devices. Empty if only they know their tables. */
    default Optional<Plan> plan(List<DeviceSettings> devices) {
        return Optional.empty();
    }

    /** Every member has built its part of that plan. */
    default void planned(Plan plan) {}

    /** What the user is told if the members have not made the same plan. */
    default String whyPlansDiffer() {
        return "A node has made another plan from the same settings. Run the same build of Sparrow on every node.";
    }

    /** Makes a checkpoint or the finished model of what all members have written. */
    void publish(Save save);

    /** Answers a round of this kind of run's own reports. All have the same type, and they stand by rank. */
    Verdict answer(List<Report> reports, SideChannel sideChannel);

    /** A round has failed through the user's doing. The leader either throws, which ends the run, or tells the members. */
    Verdict refuse(BadInputException cause);
}
