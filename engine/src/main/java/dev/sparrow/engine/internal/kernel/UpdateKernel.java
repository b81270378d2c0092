package dev.sparrow.engine.internal.kernel;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.engine.internal.batch.ReplicaSums;
import dev.sparrow.engine.internal.batch.ResolvedBatch;
import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.device.Rates;
import dev.sparrow.engine.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/** The fused backward. Each row's gradient is summed in batch order by one thread, and applied at once. */
final class UpdateKernel {
    private static final int ROWS_PER_PART = 512;

    private final ShardLayout layout;
    private final RowList rows;
    private final ReplicaSums replicaSums;
    private final long useEnds;
    private final long gradients;
    private final long factors;

    UpdateKernel(ShardLayout layout, ResolvedBatch batch, ReplicaSums replicaSums) {
        this.layout = layout;
        this.replicaSums = replicaSums;
        rows = batch.distinct();
        useEnds = batch.useEnds().address();
        gradients = batch.useGradients().address();
        factors = batch.useFactors().address();
    }

    Task update(Rates rates) {
        return Task.rows(rows, layout.tables().size(), ROWS_PER_PART, (table, from, to, scratch) -> {
            TableSlice slice = layout.tables().get(table);
            TableSpec spec = slice.table();
            var rule = UpdateRule.of(spec.optimizer(), spec.learningRate(), spec.weightDecay(), rates);
            RowKernels.touch(rows, from, to, slice.recordBytes(), scratch);
            if (slice.replicated()) {
                updateReplica(table, from, to, rule, scratch);
            } else {
                updateRows(table, from, to, rule, scratch);
            }
        });
    }

    Task sumReplicas() {
        return Task.rows(rows, layout.tables().size(), ROWS_PER_PART, (table, from, to, _) -> {
            TableSlice slice = layout.tables().get(table);
            for (int entry = from; entry < to && slice.replicated(); entry++) {
                sumUses(
                        firstUse(table, entry),
                        Memory.intAt(useEnds, entry),
                        slice.columns(),
                        replicaSum(table, entry));
            }
        });
    }

    private void updateRows(int table, int fromEntry, int toEntry, UpdateRule rule, Scratch scratch) {
        int dim = layout.tables().get(table).columns();
        long sum = scratch.row();
        int from = firstUse(table, fromEntry);
        scratch.keep(touchGradients(from, Memory.intAt(useEnds, toEntry - 1)));
        for (int entry = fromEntry; entry < toEntry; entry++) {
            int to = Memory.intAt(useEnds, entry);
            sumUses(from, to, dim, sum);
            rule.applyToRecord(rows.address(entry), sum, dim);
            from = to;
        }
    }

    private void updateReplica(int table, int fromEntry, int toEntry, UpdateRule rule, Scratch scratch) {
        int dim = layout.tables().get(table).columns();
        for (int entry = fromEntry; entry < toEntry; entry++) {
            Lanes.copy(replicaSum(table, entry), scratch.row(), dim);
            rule.applyToRecord(rows.address(entry), scratch.row(), dim);
        }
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

    private int touchGradients(int from, int to) {
        int bits = 0;
        for (int use = from; use < to; use++) {
            bits |= Memory.intAt(Memory.longAt(gradients, use), 0);
        }
        return bits;
    }

    private void sumUses(int from, int to, int dim, long target) {
        int column = 0;
        for (; column + 2 * Lanes.COUNT <= dim; column += 2 * Lanes.COUNT) {
            sumTwoVectors(from, to, column, target);
        }
        if (column + Lanes.COUNT <= dim) {
            sumVector(from, to, column, target);
            column += Lanes.COUNT;
        }
        for (; column < dim; column++) {
            sumColumn(from, to, column, target);
        }
    }

    private void sumTwoVectors(int from, int to, int column, long target) {
        FloatVector low = Lanes.all(0);
        FloatVector high = Lanes.all(0);
        for (int use = from; use < to; use++) {
            long gradient = Memory.longAt(gradients, use);
            FloatVector factor = Lanes.all(Memory.floatAt(factors, use));
            low = Lanes.load(gradient, column).fma(factor, low);
            high = Lanes.load(gradient, column + Lanes.COUNT).fma(factor, high);
        }
        Lanes.store(target, column, low);
        Lanes.store(target, column + Lanes.COUNT, high);
    }

    private void sumVector(int from, int to, int column, long target) {
        FloatVector sum = Lanes.all(0);
        for (int use = from; use < to; use++) {
            sum = Lanes.load(Memory.longAt(gradients, use), column).fma(Lanes.all(Memory.floatAt(factors, use)), sum);
        }
        Lanes.store(target, column, sum);
    }

    private void sumColumn(int from, int to, int column, long target) {
        float sum = 0;
        for (int use = from; use < to; use++) {
            sum = Math.fma(Memory.floatAt(Memory.longAt(gradients, use), column), Memory.floatAt(factors, use), sum);
        }
        Memory.setFloat(target, column, sum);
    }
}
