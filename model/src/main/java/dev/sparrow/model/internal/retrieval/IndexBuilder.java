package dev.sparrow.model.internal.retrieval;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.kernel.SearchKernels;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.linear.Parallel;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.lucene.util.hnsw.HnswGraphBuilder;
import org.apache.lucene.util.hnsw.RandomVectorScorerSupplier;
import org.apache.lucene.util.hnsw.UpdateableRandomVectorScorer;

/**
 * Builds the index of a catalogue that is too large to scan for each user. The most popular items stay out of it, since most answers
 * are among them. The others are cut into runs, and one thread builds each run's graph, so the threads change nothing.
 *
 * @param scannedFloats the vectors that take no more are all scanned. Of more, a quarter of that is
 */
public record IndexBuilder(long scannedFloats, int graphItems, int threads, Consumer<String> note) {
    private static final int LINKS = 16;
    private static final int BEAM = 100;
    private static final long SEED = 1;

    /** What a node takes on the heap while its graph is built, with room to spare. */
    private static final long NODE_BYTES = 1024;

    public static IndexBuilder usual(Consumer<String> note) {
        return new IndexBuilder(1 << 23, 1 << 18, Runtime.getRuntime().availableProcessors(), note);
    }

    List<Buffer> build(Matrix vectors, TemporaryMemory memory) {
        if ((long) vectors.rows() * vectors.columns() <= scannedFloats) {
            return List.of();
        }
        int scanned = (int) (scannedFloats / 4 / vectors.columns());
        long indexed = (long) vectors.rows() - scanned;
        int graphs = (int) Math.ceilDiv(indexed, graphItems);
        note.accept(
                "Building an index of " + Wording.count(indexed) + " items. That takes some minutes for each million.");
        int atOnce = Math.clamp(Runtime.getRuntime().maxMemory() / (NODE_BYTES * graphItems), 1, threads);
        try (var parallel = new Parallel(atOnce, () -> {})) {
            return parallel.map(IntStream.range(0, graphs).boxed().toList(), graph -> {
                int first = scanned + (int) (indexed * graph / graphs);
                Matrix own = vectors.rowRange(first, scanned + (int) (indexed * (graph + 1) / graphs) - first);
                return memory.written(channel -> {
                    try (var arena = Arena.ofConfined()) {
                        var builder = HnswGraphBuilder.create(
                                new Cosines(own, new SearchKernels(own.columns(), arena)),
                                LINKS,
                                BEAM,
                                SEED,
                                own.rows());
                        ItemGraph.write(builder.build(own.rows()), first, channel);
                    }
                });
            });
        }
    }

    private static final class Cosines implements RandomVectorScorerSupplier, UpdateableRandomVectorScorer {
        private final Matrix vectors;
        private final SearchKernels kernels;
        private long query;

        Cosines(Matrix vectors, SearchKernels kernels) {
            this.vectors = vectors;
            this.kernels = kernels;
        }

        @Override
        public UpdateableRandomVectorScorer scorer() {
            return new Cosines(vectors, kernels);
        }

        @Override
        public RandomVectorScorerSupplier copy() {
            return new Cosines(vectors, kernels);
        }

        @Override
        public void setScoringOrdinal(int node) {
            query = vectors.address(node, 0);
        }

        @Override
        public float score(int node) {
            return kernels.quickDot(query, vectors.address(node, 0));
        }

        @Override
        public int maxOrd() {
            return vectors.rows();
        }
    }
}
