package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ShardLayout;

/** The fused pooled lookup. A part takes some examples through all features, so it writes whole lines of the result. */
final class LookupKernel {
    private static final int EXAMPLES_PER_PART = 256;

    /** So much is brought into the cache at a time, and then pooled. */
    private static final int WORDS_PER_GROUP = 65_536;

    /** Touching a row that is no longer costs less than asking whether it was just seen. */
    private static final int SHORT_ROW = 32;

    /** About as many long rows as the L2 cache holds. */
    private static final int RECENT_ROWS = 1024;

    private final Op.Lookup op;
    private final ShardLayout layout;
    private final JaggedBatch bags;
    private final Matrix pooled;
    private final BagSums sums;
    private final HalfBagSums halfSums;

    LookupKernel(Op.Lookup op) {
        this.op = op;
        layout = op.layout();
        bags = op.batch().bags();
        pooled = op.pooled();
        long ends = bags.offsets().address() + Integer.BYTES;
        long weights = bags.hasWeights() ? bags.weights().address() : 0;
        sums = new BagSums(ends, weights);
        halfSums = new HalfBagSums(ends, weights);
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
        RowFormat format = layout.sliceOf(feature).format();
        int dim = format.columns();
        int words = format.weightBytes() / RowFormat.WORD_BYTES;
        int fromBag = index * op.examples() + op.firstExample() + fromExample;
        int toBag = fromBag + toExample - fromExample;
        int firstId = bags.offset(fromBag);
        int ids = bags.offset(toBag) - firstId;
        long rows = scratch.address(Scratch.Use.LEFT, roomForAddresses(ids));
        findRows(firstId, ids, rows);
        long rowOfId = rows - (long) firstId * Long.BYTES;
        long target = pooled.address(fromExample, op.local() ? feature.modelColumn() : feature.shardColumn());
        long stride = (long) pooled.stride() * Float.BYTES;

        int group = (int) Math.ceilDiv((long) WORDS_PER_GROUP * (toBag - fromBag), Math.max(1L, ids) * words);
        for (int first = fromBag; first < toBag; first += group) {
            int last = Math.min(toBag, first + group);
            touch(rowOfId, bags.offset(first), bags.offset(last), words, scratch);
            long firstSum = target + (first - fromBag) * stride;
            if (format.precision().isHalf()) {
                halfSums.sum(format, rowOfId, first, last, bags.offset(first), firstSum, stride);
            } else {
                sums.sum(rowOfId, first, last, bags.offset(first), dim, firstSum, stride);
            }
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

    /** Leaves out the long rows that this thread saw lately. Ids are skewed, and each hit would take the place of a miss. */
    private static void touch(long rowOfId, int fromId, int toId, int words, Scratch scratch) {
        if (words <= SHORT_ROW) {
            scratch.keep(RowKernels.touch(rowOfId, fromId, toId, words));
            return;
        }
        long recent = scratch.address(Scratch.Use.RECENT, 2L * RECENT_ROWS);
        long cold = scratch.address(Scratch.Use.LINE, roomForAddresses(toId - fromId));
        int shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(words) * RowFormat.WORD_BYTES);
        int count = 0;
        for (int id = fromId; id < toId; id++) {
            long row = Memory.longAt(rowOfId, id);
            long slot = (row >>> shift) & (RECENT_ROWS - 1);
            long difference = Memory.longAt(recent, slot) ^ row;
            Memory.setLong(recent, slot, row);
            Memory.setLong(cold, count, row);
            count += (int) ((difference | -difference) >>> 63);
        }
        scratch.keep(RowKernels.touch(cold, 0, count, words));
    }

    /** In floats, and in powers of two, so that the scratch seldom has to grow. */
    private static long roomForAddresses(int count) {
        return 4L * Integer.highestOneBit(count);
    }
}
