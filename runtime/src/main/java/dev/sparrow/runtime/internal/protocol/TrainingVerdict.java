package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.protocol.Verdict;
import java.util.List;

/** What the supervisor tells the training workers. */
public sealed interface TrainingVerdict extends Verdict {
    /** Report again after so many steps. First, if it says so, report the checkpoint that is under way, or start another. */
    record Go(int steps, boolean publish, boolean checkpoint) implements TrainingVerdict {}

    /** The run stops with this checkpoint, so no step is to run beside it. */
    record AwaitSave() implements TrainingVerdict {}

    record Offsets(List<Double> byLabel) implements TrainingVerdict {}

    /** There is no more to do with these weights. */
    record Halt() implements TrainingVerdict {}

    /** Training has ended, and its last weights are its best. */
    record Keep() implements TrainingVerdict {}
}
