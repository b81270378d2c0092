package dev.sparrow.runtime.internal.evaluate;

import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.ParallelScan;
import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportScorer;
import java.nio.FloatBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads a log and scores it with an export, on many threads. The scores come in the order of the rows. */
record ExportPass(ExportFile export, int threads) {
    /** Hands over each row's outputs and targets on the calling thread, in arrays that are reused. */
    void run(BlockEncoder encoder, BiConsumer<float[], float[]> scores) {
        BatchFormat format = export.model().rowFormat();
        float[] outputs = new float[format.labels()];
        float[] targets = new float[format.targetFloats()];
        Queue<ExportScorer> scorers = new ConcurrentLinkedQueue<>();
        try (var kernels = new FrozenKernels()) {
            try {
                ParallelScan.run(
                        encoder.dataset(),
                        "scoring",
                        threads,
                        () -> {
                            var scorer = new ExportScorer(export, kernels);
                            scorers.add(scorer);
                            return scanner(encoder, scorer, format);
                        },
                        (FloatBuffer rows) -> {
                            while (rows.hasRemaining()) {
                                rows.get(outputs).get(targets);
                                scores.accept(outputs, targets);
                            }
                        });
            } finally {
                scorers.forEach(ExportScorer::close);
            }
        }
    }

    private static Function<ParallelScan.Blocks, FloatBuffer> scanner(
            BlockEncoder encoder, ExportScorer scorer, BatchFormat format) {
        var rows = new EncodedRows(format, Dataset.BLOCK_ROWS);
        float[] targets = new float[format.targetFloats()];
        return blocks -> {
            var scored = FloatBuffer.allocate(
                    (int) (blocks.end() - blocks.first()) * Dataset.BLOCK_ROWS * (format.labels() + targets.length));
            for (long block = blocks.first(); block < blocks.end(); block++) {
                encoder.encode(block, rows);
                scorer.score(rows, (row, outputs) -> {
                    rows.copyTargets(row, targets);
                    scored.put(outputs).put(targets);
                });
            }
            return scored.flip();
        };
    }
}
