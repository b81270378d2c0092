package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.protocol.Verdict;

/** What the supervisor of a stream tells its workers to do next. */
public sealed interface StreamVerdict extends Verdict {
    /** The batches have this name in the side channel. */
    record Learn(String portion) implements StreamVerdict {}

    /** Start a checkpoint, which is written behind the steps that follow. */
    record Snapshot() implements StreamVerdict {}

    /** Wait for that checkpoint, and report it. */
    record Collect() implements StreamVerdict {}

    record Wait() implements StreamVerdict {}

    record Halt() implements StreamVerdict {}
}
