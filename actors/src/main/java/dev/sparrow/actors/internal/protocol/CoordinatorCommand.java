package dev.sparrow.actors.internal.protocol;

import java.util.concurrent.CompletableFuture;

/** The caller's protocol: prefetch, forward, then backward or release. One batch may be prefetched ahead. */
public sealed interface CoordinatorCommand {
    record Prefetch(long step, int examples) implements CoordinatorCommand {}

    record Forward() implements CoordinatorCommand {}

    /** {@code done} gets the count of updates so far, when the step has ended. */
    record Backward(CompletableFuture<Long> done) implements CoordinatorCommand {}

    record Release(CompletableFuture<Long> done) implements CoordinatorCommand {}

    record Move(Transfer transfer, CompletableFuture<Void> done) implements CoordinatorCommand {}

    /** From the shard. */
    record Finished(long step) implements CoordinatorCommand {}
}
