package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.protocol.Report;

/** What a worker on a stream tells its supervisor. */
public sealed interface StreamReport extends Report {
    /**
     * It has done what it was told, and no step is under way.
     *
     * @param scores the name in the side channel of what its share of the last portion scored; empty if it has learnt none
     * @param written whether it is done with writing the checkpoint that is under way
     */
    record Ready(String scores, boolean written, TrainingReport.Effort effort) implements StreamReport {}
}
