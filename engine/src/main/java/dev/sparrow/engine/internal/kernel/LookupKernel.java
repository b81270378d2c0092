package dev.sparrow.engine.internal.kernel;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.engine.internal.batch.JaggedBatch;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/** The fused pooled lookup. A part takes some examples through all features, so it writes whole lines of the result. */
final class LookupKernel {
    private static final int EXAMPLES_PER_PART = 64;
    private static final int SHORT_ROW = 32;

    private final Op.Lookup op;
    private final ShardLayout layout;
    private final JaggedBatch bags;
    private final Matrix pooled;
    private final long entryOfId;
    private final long rowAddresses;
    private final long weights;
    private final boolean weighted;

    LookupKernel(Op.Lookup op) {
        this.op = op;
        layout = op.layout();
        bags = op.batch().bags();
        pooled = op.pooled();
        entryOfId = op.batch().entryOfId().address();
        rowAddresses = op.batch().distinct().addresses().address();
        weights = bags.weights().address();
        weighted = bags.hasWeights();
    }

    Task task() {
        return Task.ranges(pooled.rows(), EXAMPLES_PER_PART, (from, to, scratch) -> {
            for (int feature = 0; feature < layout.features().size(); feature++) {
                poolFeature(feature, from, to, scratch);
            }
        });
    }

    private void poolFeature(int index, int fromExample, int toExample, Scratch scratch) {
        ShardLayout.Piece feature = layout.features().get(index);
        if (!op.local() && layout.sliceOf(feature).replicated()) {
            return;
        }
        int dim = layout.sliceOf(feature).columns();
        int column = op.local() ? feature.modelColumn() : feature.shardColumn();
        boolean mean = feature.pooling() == Pooling.MEAN;
        int firstBag = index * op.examples() + op.firstExample();
        int from = bags.offset(firstBag + fromExample);
        if (dim <= SHORT_ROW) {
            scratch.keep(touch(from, bags.offset(firstBag + toExample), dim - 1));
        }
        for (int example = fromExample; example < toExample; example++) {
            int to = bags.offset(firstBag + example + 1);
            poolBag(from, to, mean && to - from > 1 ? 1f / (to - from) : 1, dim, pooled.address(example, column));
            from = to;
        }
    }

    /** So tight a loop has many cache misses under way at once, where pooling short rows would meet them one by one. */
    private int touch(int from, int to, int last) {
        int bits = 0;
        for (int id = from; id < to; id++) {
            long row = rowOf(id);
            bits |= Memory.intAt(row, 0) | Memory.intAt(row, last);
        }
        return bits;
    }

    private void poolBag(int from, int to, float scale, int dim, long target) {
        int column = 0;
        for (; column + 2 * Lanes.COUNT <= dim; column += 2 * Lanes.COUNT) {
            poolTwoVectors(from, to, scale, column, target);
        }
        if (column + Lanes.COUNT <= dim) {
            poolVector(from, to, scale, column, target);
            column += Lanes.COUNT;
        }
        for (; column < dim; column++) {
            poolColumn(from, to, scale, column, target);
        }
    }

    private void poolTwoVectors(int from, int to, float scale, int column, long target) {
        FloatVector low = Lanes.all(0);
        FloatVector high = Lanes.all(0);
        for (int id = from; id < to; id++) {
            long row = rowOf(id);
            FloatVector weight = Lanes.all(weightOf(id));
            low = Lanes.load(row, column).fma(weight, low);
            high = Lanes.load(row, column + Lanes.COUNT).fma(weight, high);
        }
        Lanes.store(target, column, low.mul(scale));
        Lanes.store(target, column + Lanes.COUNT, high.mul(scale));
    }

    private void poolVector(int from, int to, float scale, int column, long target) {
        FloatVector sum = Lanes.all(0);
        for (int id = from; id < to; id++) {
            sum = Lanes.load(rowOf(id), column).fma(Lanes.all(weightOf(id)), sum);
        }
        Lanes.store(target, column, sum.mul(scale));
    }

    private void poolColumn(int from, int to, float scale, int column, long target) {
        float sum = 0;
        for (int id = from; id < to; id++) {
            sum = Math.fma(Memory.floatAt(rowOf(id), column), weightOf(id), sum);
        }
        Memory.setFloat(target, column, sum * scale);
    }

    private long rowOf(int id) {
        return Memory.longAt(rowAddresses, Memory.intAt(entryOfId, id));
    }

    private float weightOf(int id) {
        return weighted ? Memory.floatAt(weights, id) : 1;
    }
}
