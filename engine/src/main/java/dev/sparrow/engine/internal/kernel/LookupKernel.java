package dev.sparrow.engine.internal.kernel;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.engine.internal.batch.JaggedBatch;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;

/** The fused pooled lookup. A part takes some examples through all features, so it writes whole lines of the result. */
final class LookupKernel {
    private static final int EXAMPLES_PER_PART = 128;

    /** So much is brought into the cache at a time, and then pooled. */
    private static final int FLOATS_PER_GROUP = 8192;

    private final Op.Lookup op;
    private final ShardLayout layout;
    private final JaggedBatch bags;
    private final Matrix pooled;
    private final BagSums sums;

    LookupKernel(Op.Lookup op) {
        this.op = op;
        layout = op.layout();
        bags = op.batch().bags();
        pooled = op.pooled();
        sums = new BagSums(
                bags.offsets().address() + Integer.BYTES,
                bags.hasWeights() ? bags.weights().address() : 0);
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
        int fromBag = index * op.examples() + op.firstExample() + fromExample;
        int toBag = fromBag + toExample - fromExample;
        int firstId = bags.offset(fromBag);
        int ids = bags.offset(toBag) - firstId;
        long rows = scratch.address(Scratch.Use.LEFT, 4L * Integer.highestOneBit(ids));
        findRows(firstId, ids, rows);
        long rowOfId = rows - (long) firstId * Long.BYTES;
        long target = pooled.address(fromExample, op.local() ? feature.modelColumn() : feature.shardColumn());
        long stride = (long) pooled.stride() * Float.BYTES;

        int group = (int) Math.ceilDiv((long) FLOATS_PER_GROUP * (toBag - fromBag), Math.max(1L, ids) * dim);
        for (int first = fromBag; first < toBag; first += group) {
            int last = Math.min(toBag, first + group);
            scratch.keep(RowKernels.touch(rowOfId, bags.offset(first), bags.offset(last), dim));
            sums.sum(rowOfId, first, last, bags.offset(first), dim, target + (first - fromBag) * stride, stride);
        }
        for (int bag = fromBag; bag < toBag && feature.pooling() == Pooling.MEAN; bag++) {
            int size = bags.offset(bag + 1) - bags.offset(bag);
            if (size > 1) {
                Lanes.scale(target + (bag - fromBag) * stride, 1f / size, dim);
            }
        }
    }

    private void findRows(int firstId, int ids, long rows) {
        long entries = op.batch().entryOfId().address() + (long) firstId * Integer.BYTES;
        long addresses = op.batch().distinct().addresses().address();
        for (int id = 0; id < ids; id++) {
            Memory.setLong(rows, id, Memory.longAt(addresses, Memory.intAt(entries, id)));
        }
    }
}
