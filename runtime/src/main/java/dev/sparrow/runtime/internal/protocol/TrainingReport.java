package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.transport.Sent;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.embedding.internal.count.Count;
import java.util.List;
import java.util.Map;

/** What a training worker tells the supervisor. */
public sealed interface TrainingReport extends Report {
    /** The weights are in place, and steps come next. */
    record Loaded() implements TrainingReport {}

    /**
     * The steps that have ended since the last such report.
     *
     * @param mayPause whether there is still time to ask for a checkpoint
     * @param written whether this worker is done with writing the one that is under way
     */
    record Stepped(List<Step> steps, boolean mayPause, boolean written) implements TrainingReport {}

    /** A save starts here, and the input goes on at {@code next}. Its {@link GroupReport.Saved} may come many steps later. */
    record Saving(InputOrder.Cursor next, Effort effort) implements TrainingReport {}

    /** The metrics of its share of the evaluated rows, and its newest timed steps, have these names in the side channel. */
    record Scored(String metrics, String timeline, Effort effort) implements TrainingReport {}

    /** The leader is to judge the last save by itself, since ranking needs all items. The timed steps have this name in the side channel. */
    record AwaitsRanking(String timeline, Effort effort) implements TrainingReport {}

    /** The metrics of its share of the rows that set the offsets have this name in the side channel. */
    record Calibrating(String metrics) implements TrainingReport {}

    /**
     * One worker's view of a step.
     *
     * @param loss this worker's part of the batch's mean
     * @param pairs of a positive and a negative example that it has compared since the last step that had any
     * @param orderedPairs those in which the positive had the higher score, and half of the ties
     */
    record Step(int examples, float loss, float pairs, float orderedPairs) {
        /** With another worker's part of the same step. */
        public Step plus(Step other) {
            return new Step(examples, loss + other.loss, pairs + other.pairs, orderedPairs + other.orderedPairs);
        }
    }

    /** A worker's speed and counts since it began. */
    record Effort(
            double examplesPerSecond, double stallFraction, double stallSeconds, Map<Count, Long> counts, Sent sent) {}
}
