package dev.sparrow.embedding.internal.pipeline;

import dev.sparrow.device.internal.Op;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A stage with its operations, ready for a stream.
 *
 * @param done completes once they have run. A failure leaves it open
 */
public record Submission(OrderedWork order, List<Op> ops, Optional<CompletableFuture<Void>> done) {
    public Work work() {
        return order.work();
    }

    /** Whether the caller or the other stream waits for it. Of a step's stages, {@link StepOrder} lets that one wait only for P and the end. */
    public boolean isAwaitedElsewhere() {
        return done.isPresent() || work().stage() == Work.Stage.PREFETCH || work().stage() == Work.Stage.END;
    }
}
