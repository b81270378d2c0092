package dev.sparrow.model.internal.export;

import dev.sparrow.engine.internal.kernel.FrozenKernels;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.model.internal.dense.FrozenDlrm;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.metrics.Metrics;
import java.lang.foreign.Arena;
import java.util.BitSet;
import java.util.function.LongFunction;

/** Takes encoded rows through an export, on the caller's thread. For one thread at a time; many may share the export. */
public final class ExportScorer implements AutoCloseable {
    /** So many examples at a time keep their activations in the core's cache. */
    public static final int CHUNK = 32;

    private static final BitSet NONE = new BitSet();

    private final Arena arena = Arena.ofShared();
    private final FrozenDlrm dense;
    private final Pooler pooler;

    public ExportScorer(ExportFile export, FrozenKernels kernels) {
        LongFunction<Buffer> memory = bytes -> Buffer.of(arena.allocate(bytes, 64));
        dense = new FrozenDlrm(DlrmShape.of(export.model()), export.dense(), kernels, CHUNK, memory);
        pooler = new Pooler(export, memory);
    }

    /** Pools these bags of one row once, for up to so many rows that follow. Their own are then passed over. */
    void share(EncodedRows row, BitSet bags, int rows) {
        pooler.passOver(NONE);
        if (!bags.isEmpty()) {
            pooler.locate(row, 0, 1);
            pooler.pool(row, 0, 0, dense.pooled(0));
            for (int example = 1; example < Math.min(CHUNK, rows); example++) {
                Memory.copy(dense.pooled(0), dense.pooled(example), pooler.rowBytes());
            }
            pooler.passOver(bags);
        }
    }

    /** Puts the logit of each row into the array. */
    public void score(EncodedRows rows, float[] logits) {
        for (int first = 0; first < rows.size(); first += CHUNK) {
            int count = Math.min(CHUNK, rows.size() - first);
            rows.copyNumbers(first, count, dense.numbers());
            pooler.locate(rows, first, count);
            for (int example = 0; example < count; example++) {
                pooler.pool(rows, first, first + example, dense.pooled(example));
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
}
