package dev.sparrow.model.internal.export;

import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.model.internal.dense.FrozenDlrm;
import java.util.stream.IntStream;
import dev.sparrow.engine.internal.batch.Feature;
import java.util.List;
import dev.sparrow.engine.internal.memory.Memory;
import java.lang.foreign.Arena;
import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.engine.internal.kernel.FrozenKernels;
import java.util.function.LongFunction;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.model.internal.encoding.EncodedRows;

/** Takes encoded rows through an export, on the caller's thread. For one thread at a time; many may share the export. */
public final class ExportScorer implements AutoCloseable {
    /** So many examples at a time keep their activations in the core's cache. */
    public static final int CHUNK = 64;

    private final Arena arena = Arena.ofShared();
    private final FrozenDlrm dense;
    private final PackedTable[] tables;
    private final boolean[] means;
    private final int dim;
    private final long vector;
    private long[] homes = new long[0];
    private long[] places = new long[0];

    public ExportScorer(ExportFile export, FrozenKernels kernels) {
        ModelSpec model = export.model();
        LongFunction<Buffer> memory = bytes -> Buffer.of(arena.allocate(bytes, 64));
        List<Feature> features = model.features();
        dense = new FrozenDlrm(DlrmShape.of(model), export.dense(), kernels, CHUNK, memory);
        tables = features.stream().map(feature -> export.table(feature.table())).toArray(PackedTable[]::new);
        means = new boolean[tables.length];
        IntStream.range(0, means.length).forEach(feature -> means[feature] = features.get(feature).pooling() == Pooling.MEAN);
        dim = model.dim();
        vector = memory.apply((long) dim * Float.BYTES).address();
    }

    /** Puts the logit of each row into the array. */
    public void score(EncodedRows rows, float[] logits) {
        for (int first = 0; first < rows.size(); first += CHUNK) {
            int count = Math.min(CHUNK, rows.size() - first);
            rows.copyNumbers(first, count, dense.numbers());
            locate(rows, first, count);
            for (int example = 0; example < count; example++) {
                pool(rows, first + example, rows.bagStart(first * tables.length), dense.pooled(example));
            }
            dense.forward(count);
            for (int example = 0; example < count; example++) {
                logits[first + example] = Metrics.requireFinite(dense.logit(example));
            }
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    /** Reads the directories, and then the entries, in loops so tight that many cache misses are under way at once. */
    private void locate(EncodedRows rows, int first, int count) {
        int bag = first * tables.length;
        int firstId = rows.bagStart(bag);
        int ids = rows.bagStart(bag + count * tables.length) - firstId;
        if (homes.length < ids) {
            homes = new long[2 * ids];
            places = new long[2 * ids];
        }
        for (int example = 0; example < count; example++) {
            for (PackedTable table : tables) {
                for (int id = rows.bagStart(bag), end = rows.bagStart(++bag); id < end; id++) {
                    homes[id - firstId] = table.homeOf(rows.id(id));
                    places[id - firstId] = table.near(homes[id - firstId]);
                }
            }
        }
        int bits = 0;
        for (int id = 0; id < ids; id++) {
            bits |= Memory.byteAt(places[id], 0) | Memory.byteAt(places[id], 63);
        }
        Memory.setInt(vector, 0, bits);
    }

    /** The same sums, in the same order, as the lookup in training. */
    private void pool(EncodedRows rows, int row, int firstId, long pooled) {
        for (int feature = 0; feature < tables.length; feature++) {
            long target = pooled + (long) feature * dim * Float.BYTES;
            int from = rows.bagStart(row * tables.length + feature);
            int to = rows.bagStart(row * tables.length + feature + 1);
            if (to - from == 1) {
                tables[feature].read(rows.id(from), homes[from - firstId], target);
                continue;
            }
            Memory.clear(target, (long) dim * Float.BYTES);
            for (int id = from; id < to; id++) {
                tables[feature].read(rows.id(id), homes[id - firstId], vector);
                accumulate(target, id == to - 1 && means[feature] ? 1f / (to - from) : 1);
            }
        }
    }

    private void accumulate(long sum, float scale) {
        for (int column = 0; column < dim; column++) {
            Memory.setFloat(sum, column, (Memory.floatAt(sum, column) + Memory.floatAt(vector, column)) * scale);
        }
    }
}
