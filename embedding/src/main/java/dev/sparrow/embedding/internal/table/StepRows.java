package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.ShardLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of one step, at the addresses that its P gives them. It is immutable, and says nothing of where a row is kept.
 *
 * @param beforeLookup comes before F. Rows are reset or admitted only then, so that a checkpoint of the step before finds them as they were
 * @param afterRelease is for a step that learns, and yet has no update
 */
public record StepRows(
        ShardLayout layout,
        ResolvedBatch batch,
        ReplicaSums replicaSums,
        long seed,
        BeforeLookup beforeLookup,
        List<Op> beforeUpdate,
        List<Op> afterUpdate,
        List<Op> afterRelease) {

    /** The operations depend on the training steps so far, and on whether this is the next. */
    @FunctionalInterface
    public interface BeforeLookup {
        List<Op> ops(long lastTurn, boolean learns);
    }

    /** F, for as many examples from {@code firstExample} on as {@code pooled} has rows. */
    public Op lookup(int examples, int firstExample, Matrix pooled, boolean local) {
        return new Op.Lookup(layout, batch, examples, firstExample, pooled, local);
    }

    /** Sums this device's share of the gradient of each replicated row. */
    public List<Op> sumReplicas() {
        return replicaSums.floats().bytes() == 0
                ? List.of()
                : List.of(new Op.Clear(replicaSums.floats()), new Op.SumUses(layout, batch, replicaSums));
    }

    /** B: sums each row's gradient, and updates the row. */
    public List<Op> update(Rates rates) {
        List<Op> ops = new ArrayList<>(beforeUpdate);
        ops.add(new Op.Update(layout, batch, replicaSums, seed, rates));
        ops.addAll(afterUpdate);
        return ops;
    }

    /** Ends the step with no update. */
    public List<Op> release(boolean learns) {
        List<Op> ops = new ArrayList<>(beforeUpdate);
        ops.addAll(learns ? afterRelease : List.of());
        return ops;
    }
}
