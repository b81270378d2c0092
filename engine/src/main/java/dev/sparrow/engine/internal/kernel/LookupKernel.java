package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.batch.JaggedBatch;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.config.internal.Pooling;

/** The fused pooled lookup. A part takes some examples through all features, so it writes whole lines of the result. */
final class LookupKernel {
  private static final int EXAMPLES_PER_PART = 128;
  private static final int SHORT_ROW = 32;

  private final Op.Lookup op;
  private final ShardLayout layout;
  private final JaggedBatch bags;
  private final Matrix pooled;

  LookupKernel(Op.Lookup op) {
    this.op = op;
    layout = op.layout();
    bags = op.batch().bags();
    pooled = op.pooled();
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
    long rows = scratch.address(Scratch.Use.LEFT, 2L * Math.max(EXAMPLES_PER_PART, Integer.highestOneBit(ids) * 2L));
    findRows(firstId, ids, rows);
    if (dim <= SHORT_ROW) {
      scratch.keep(RowKernels.touch(rows, 0, ids, dim));
    }
    long target = pooled.address(fromExample, op.local() ? feature.modelColumn() : feature.shardColumn());
    long stride = (long) pooled.stride() * Float.BYTES;
    new BagSums(
            bags.offsets().address() + Integer.BYTES,
            rows - (long) firstId * Long.BYTES,
            bags.hasWeights() ? bags.weights().address() : 0)
        .sum(fromBag, toBag, firstId, dim, target, stride);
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
