package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;

/** The fused backward. Each row's gradient is summed in batch order by one thread, and applied while it is in the cache. */
final class UpdateKernel {
    private static final int ROWS_PER_PART = 512;
    private static final int FLOATS_PER_GROUP = 4096;

    private final ShardLayout layout;
    private final RowList rows;
    private final ReplicaSums replicaSums;
    private final long useEnds;
    private final long gradients;
    private final BagSums uses;

    UpdateKernel(ShardLayout layout, ResolvedBatch batch, ReplicaSums replicaSums) {
        this.layout = layout;
        this.replicaSums = replicaSums;
        rows = batch.distinct();
        useEnds = batch.useEnds().address();
        gradients = batch.useGradients().address();
        uses = new BagSums(useEnds, batch.useFactors().address());
    }

    Task update(long seed, Rates rates) {
        TableUpdate[] updates = layout.tables().stream()
                .map(slice -> new TableUpdate(slice, seed, rates))
                .toArray(TableUpdate[]::new);
        return Task.rows(rows, layout.tables().size(), ROWS_PER_PART, (table, from, to, scratch) -> {
            TableSlice slice = layout.tables().get(table);

            int dim = slice.columns();
            int group = Math.ceilDiv(FLOATS_PER_GROUP, dim);
            for (int first = from; first < to; first += group) {
                int last = Math.min(to, first + group);
                long sums = slice.replicated() ? replicaSum(table, first) : sumUses(table, first, last, scratch);
                updates[table].apply(rows, first, last, sums, scratch);
            }
        });
    }

    Task sumReplicas() {
        return Task.rows(rows, layout.tables().size(), ROWS_PER_PART, (table, from, to, _) -> {
            TableSlice slice = layout.tables().get(table);
            if (slice.replicated()) {
                int dim = slice.columns();
                uses.sum(
                        gradients,
                        from,
                        to,
                        firstUse(table, from),
                        dim,
                        replicaSum(table, from),
                        (long) dim * Float.BYTES);
            }
        });
    }

    /** Returns where the sums lie, back to back. */
    private long sumUses(int table, int fromEntry, int toEntry, Scratch scratch) {
        int dim = layout.tables().get(table).columns();
        long sums = scratch.address(Scratch.Use.PRODUCT, (long) FLOATS_PER_GROUP + dim);
        int firstUse = firstUse(table, fromEntry);
        scratch.keep(RowKernels.touch(gradients, firstUse, Memory.intAt(useEnds, toEntry - 1), 1));
        uses.sum(gradients, fromEntry, toEntry, firstUse, dim, sums, (long) dim * Float.BYTES);
        return sums;
    }

    private long replicaSum(int table, int entry) {
        return replicaSums.address(table)
                + (long) (entry - rows.start(table))
                        * layout.tables().get(table).columns()
                        * Float.BYTES;
    }

    private int firstUse(int table, int entry) {
        return entry == rows.start(table) ? entry : Memory.intAt(useEnds, entry - 1);
    }
}
