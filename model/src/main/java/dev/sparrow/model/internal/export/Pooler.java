package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.engine.internal.batch.Feature;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Pools the bags of some rows from an export. The ids go through passes so tight that many cache misses are under way at
 * once: first of the directories, and then of the entries. For one thread at a time.
 */
final class Pooler {
    private final PackedTable[] tables;
    private final boolean[] means;
    private final int dim;
    private final long vector;
    private BitSet passedOver = new BitSet();
    private int count;
    private int[] featureOfId = new int[0];
    private long[] homes = new long[0];
    private long[] places = new long[0];

    Pooler(ExportFile export, LongFunction<Buffer> memory) {
        List<Feature> features = export.model().features();
        tables = features.stream().map(feature -> export.table(feature.table())).toArray(PackedTable[]::new);
        means = new boolean[tables.length];
        IntStream.range(0, means.length)
                .forEach(feature -> means[feature] = features.get(feature).pooling() == Pooling.MEAN);
        dim = export.model().dim();
        vector = memory.apply((long) dim * Float.BYTES).address();
    }

    /** The vectors of these features, whose bags are empty, stay as they are. */
    void passOver(BitSet features) {
        passedOver = features;
    }

    long rowBytes() {
        return (long) tables.length * dim * Float.BYTES;
    }

    /** Finds the entries of these rows' ids. */
    void locate(EncodedRows rows, int firstRow, int rowCount) {
        int firstId = rows.bagStart(firstRow * tables.length);
        count = rows.bagStart((firstRow + rowCount) * tables.length) - firstId;
        if (homes.length < count) {
            featureOfId = new int[2 * count];
            homes = new long[2 * count];
            places = new long[2 * count];
        }
        findSlots(rows, firstRow * tables.length, rowCount, firstId);
        readSlots();
        toEntries();
        touchEntries();
        findEntries(rows, firstId);
    }

    /** The same sums, in the same order, as the lookup in training. {@code firstRow} is the first that was located. */
    void pool(EncodedRows rows, int firstRow, int row, long pooled) {
        int firstId = rows.bagStart(firstRow * tables.length);
        for (int feature = 0; feature < tables.length; feature++) {
            long target = pooled + (long) feature * dim * Float.BYTES;
            int from = rows.bagStart(row * tables.length + feature) - firstId;
            int to = rows.bagStart(row * tables.length + feature + 1) - firstId;
            if (to - from == 1) {
                tables[feature].read(places[from], homes[from], target);
            } else if (!passedOver.get(feature)) {
                poolBag(feature, from, to, target);
            }
        }
    }

    private void findSlots(EncodedRows rows, int firstBag, int rowCount, int firstId) {
        int bag = firstBag;
        int id = 0;
        for (int row = 0; row < rowCount; row++) {
            for (int feature = 0; feature < tables.length; feature++) {
                for (int end = rows.bagStart(++bag) - firstId; id < end; id++) {
                    featureOfId[id] = feature;
                    homes[id] = tables[feature].homeOf(rows.id(firstId + id));
                    places[id] = tables[feature].slotOf(homes[id]);
                }
            }
        }
    }

    private void readSlots() {
        for (int id = 0; id < count; id++) {
            places[id] = Memory.intAt(places[id], 0);
        }
    }

    private void toEntries() {
        for (int id = 0; id < count; id++) {
            places[id] = tables[featureOfId[id]].entry((int) places[id]);
        }
    }

    /** The description at the file's end is longer than the reach of these reads. The store keeps the JIT from dropping them. */
    private void touchEntries() {
        int bits = 0;
        for (int id = 0; id < count; id++) {
            bits |= Memory.byteAt(places[id], 0) | Memory.byteAt(places[id], 63);
        }
        Memory.setInt(vector, 0, bits);
    }

    private void findEntries(EncodedRows rows, int firstId) {
        for (int id = 0; id < count; id++) {
            places[id] = tables[featureOfId[id]].find(rows.id(firstId + id), homes[id]);
        }
    }

    private void poolBag(int feature, int from, int to, long sum) {
        Memory.clear(sum, (long) dim * Float.BYTES);
        for (int id = from; id < to; id++) {
            tables[feature].read(places[id], homes[id], vector);
            float scale = id == to - 1 && means[feature] ? 1f / (to - from) : 1;
            for (int column = 0; column < dim; column++) {
                Memory.setFloat(sum, column, (Memory.floatAt(sum, column) + Memory.floatAt(vector, column)) * scale);
            }
        }
    }
}
