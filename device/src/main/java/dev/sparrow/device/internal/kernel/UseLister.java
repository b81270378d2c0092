package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.ShardLayout;

/** Lists the uses of each row in batch order. The {@link Deduplicator} has fixed the place of each, so threads can share a table. */
final class UseLister {
    private static final int EXAMPLES_PER_PART = 2048;

    private final ShardLayout layout;
    private final Gradients gradients;
    private final int examples;
    private final JaggedBatch bags;
    private final int zeroEntry;
    private final long entryOfId;
    private final long useStarts;
    private final long earlierUses;
    private final long useGradients;
    private final long useFactors;

    UseLister(
            ShardLayout layout,
            Gradients gradients,
            ResolvedBatch batch,
            int examples,
            Deduplicator.Workspace workspace) {
        this.layout = layout;
        this.gradients = gradients;
        this.examples = examples;
        bags = batch.bags();
        zeroEntry = batch.zeroEntry();
        entryOfId = batch.entryOfId().address();
        useStarts = workspace.useStarts().address();
        earlierUses = workspace.earlierUses().address();
        useGradients = batch.useGradients().address();
        useFactors = batch.useFactors().address();
    }

    Task task() {
        int parts = Math.ceilDiv(examples, EXAMPLES_PER_PART);
        return new Task(parts * layout.features().size(), (part, _) -> {
            int from = part % parts * EXAMPLES_PER_PART;
            list(part / parts, from, Math.min(examples, from + EXAMPLES_PER_PART));
        });
    }

    /** A replica sums the gradients of its own share alone. */
    private void list(int feature, int from, int to) {
        ShardLayout.Piece piece = layout.features().get(feature);
        int ownFrom = Math.clamp(gradients.ownFrom(examples), from, to);
        int ownTo = Math.clamp(gradients.ownTo(examples), from, to);
        Matrix local = gradients.local();
        int inShare = ownFrom - gradients.ownFrom(examples);
        list(feature, ownFrom, ownTo, local.address(inShare, piece.modelColumn()), local.stride());
        if (!layout.sliceOf(piece).replicated()) {
            Matrix remote = gradients.remote();
            list(feature, from, ownFrom, remote.address(from, piece.shardColumn()), remote.stride());
            list(feature, ownTo, to, remote.address(ownTo, piece.shardColumn()), remote.stride());
        }
    }

    /** One loop over all ids, since most bags hold one. */
    private void list(int feature, int fromExample, int toExample, long firstGradient, long stride) {
        boolean mean = layout.features().get(feature).pooling() == Pooling.MEAN;
        long weights = bags.hasWeights() ? bags.weights().address() : 0;
        long offsets = bags.offsets().address();
        int bag = feature * examples + fromExample;
        int bagEnd = Memory.intAt(offsets, bag);
        long gradient = firstGradient - stride * Float.BYTES;
        float scale = 1;
        for (int id = bagEnd, to = bags.offset(feature * examples + toExample); id < to; id++) {
            if (id == bagEnd) {
                do {
                    bagEnd = Memory.intAt(offsets, ++bag);
                    gradient += stride * Float.BYTES;
                } while (id == bagEnd);
                scale = mean ? 1f / (bagEnd - id) : 1;
            }
            addUse(id, gradient, weights == 0 ? scale : scale * Memory.floatAt(weights, id));
        }
    }

    private void addUse(int id, long gradient, float factor) {
        int entry = Memory.intAt(entryOfId, id);
        if (entry != zeroEntry) {
            int use = Memory.intAt(useStarts, entry) + Memory.intAt(earlierUses, id);
            Memory.setLong(useGradients, use, gradient);
            Memory.setFloat(useFactors, use, factor);
        }
    }
}
