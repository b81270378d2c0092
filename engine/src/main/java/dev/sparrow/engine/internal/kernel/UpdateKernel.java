package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.batch.ResolvedBatch;
import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/** The fused backward. Each row's gradient is summed in batch order by one thread, and applied at once. */
final class UpdateKernel {
    private static final int ROWS_PER_PART = 512;

    private final Op.Update op;
    private final RowList rows;
    private final long useEnds;
    private final long uses;
    private final long gradients;
    private final long gradientStride;

    UpdateKernel(Op.Update op) {
        this.op = op;
        rows = op.batch().distinct();
        useEnds = op.batch().useEnds().address();
        uses = op.batch().uses().address();
        gradients = op.gradient().buffer().address();
        gradientStride = op.gradient().stride();
    }

    Task task() {
        return Task.rows(rows, op.layout().tables().size(), ROWS_PER_PART, this::updateRows);
    }

    private void updateRows(int table, int fromEntry, int toEntry, Scratch scratch) {
        TableSlice slice = op.layout().tables().get(table);
        int dim = slice.columns();
        long rowBytes = (long) dim * Float.BYTES;
        var rule = new UpdateRule(slice.table().optimizer(), slice.table().learningRate(), op.rates());
        RowKernels.touch(rows, fromEntry, toEntry, slice.recordBytes(), scratch);
        long sum = scratch.row();
        int from = fromEntry == rows.start(table) ? fromEntry : Memory.intAt(useEnds, fromEntry - 1);
        scratch.keep(touchGradients(from, Memory.intAt(useEnds, toEntry - 1)));
        for (int entry = fromEntry; entry < toEntry; entry++) {
            int to = Memory.intAt(useEnds, entry);
            sumUses(from, to, dim, sum);
            long row = rows.address(entry);
            rule.apply(row, sum, row + rowBytes, row + 2 * rowBytes, dim);
            from = to;
        }
    }

    private int touchGradients(int from, int to) {
        int bits = 0;
        for (int use = from; use < to; use++) {
            bits |= Memory.intAt(gradients, gradientOf(use));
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
            long at = gradientOf(use) + column;
            FloatVector factor = Lanes.all(factorOf(use));
            low = Lanes.load(gradients, at).fma(factor, low);
            high = Lanes.load(gradients, at + Lanes.COUNT).fma(factor, high);
        }
        Lanes.store(target, column, low);
        Lanes.store(target, column + Lanes.COUNT, high);
    }

    private void sumVector(int from, int to, int column, long target) {
        FloatVector sum = Lanes.all(0);
        for (int use = from; use < to; use++) {
            sum = Lanes.load(gradients, gradientOf(use) + column).fma(Lanes.all(factorOf(use)), sum);
        }
        Lanes.store(target, column, sum);
    }

    private void sumColumn(int from, int to, int column, long target) {
        float sum = 0;
        for (int use = from; use < to; use++) {
            sum = Math.fma(Memory.floatAt(gradients, gradientOf(use) + column), factorOf(use), sum);
        }
        Memory.setFloat(target, column, sum);
    }

    private long gradientOf(long use) {
        long at = use * ResolvedBatch.USE_WORDS;
        return Memory.intAt(uses, at) * gradientStride + Memory.intAt(uses, at + 1);
    }

    private float factorOf(long use) {
        return Memory.floatAt(uses, use * ResolvedBatch.USE_WORDS + 2);
    }
}
