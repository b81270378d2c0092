package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.protocol.Verdict;
import java.util.List;

/** What the supervisor tells the training workers. */
public sealed interface TrainingVerdict extends Verdict {
    /** Report again after so many steps; and first, if it says so, save a checkpoint. */
    record Go(int steps, boolean checkpoint) implements TrainingVerdict {}

    record Offsets(List<Double> byLabel) implements TrainingVerdict {}

    /** There is no more to do with these weights. */
    record Halt() implements TrainingVerdict {}

    /** Training has ended, and its last weights are its best. */
    record Keep() implements TrainingVerdict {}
}
