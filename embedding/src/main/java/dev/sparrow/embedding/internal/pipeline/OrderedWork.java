package dev.sparrow.embedding.internal.pipeline;

import dev.sparrow.device.internal.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A stage, and the stages that it waits for. */
public record OrderedWork(Work work, List<Work> after) {
    public OrderedWork alsoAfter(List<Work> others) {
        List<Work> all = new ArrayList<>(after);
        for (Work other : others) {
            if (!all.contains(other)) {
                all.add(other);
            }
        }
        return new OrderedWork(work, List.copyOf(all));
    }

    public Submission with(List<Op> ops) {
        return new Submission(this, ops, Optional.empty());
    }

    public Submission with(List<Op> ops, CompletableFuture<Void> done) {
        return new Submission(this, ops, Optional.of(done));
    }
}
