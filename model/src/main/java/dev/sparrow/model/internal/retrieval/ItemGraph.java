package dev.sparrow.model.internal.retrieval;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Ascending;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.TopKnnCollector;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.hnsw.HnswGraph;
import org.apache.lucene.util.hnsw.HnswGraphSearcher;
import org.apache.lucene.util.hnsw.RandomVectorScorer;

/**
 * An HNSW graph of a run of items, which Lucene builds and searches. It is stored in a layout of our own, so that no release of
 * Lucene can make it unreadable. All of it is ints, and nodes count from the first item.
 *
 * <p>It starts with the first item, the entry node, the count of levels and a node's most links on the upper ones. Each level,
 * from the lowest, then has its count of nodes, the nodes ascending, and a list for each: its length, and room for the most links,
 * or twice as many on the lowest level. Thread-safe.
 */
final class ItemGraph {
    private static final int HEADER_INTS = 4;

    @FunctionalInterface
    interface Scores {
        float of(int item);
    }

    private record Level(int size, long nodes, long lists, int listInts) {}

    private final int firstItem;
    private final int entry;
    private final int links;
    private final List<Level> levels = new ArrayList<>();

    ItemGraph(Buffer bytes) {
        firstItem = Memory.intAt(bytes.address(), 0);
        entry = Memory.intAt(bytes.address(), 1);
        links = Memory.intAt(bytes.address(), 3);
        Buffer rest = bytes.from(HEADER_INTS * Integer.BYTES);
        while (levels.size() < Memory.intAt(bytes.address(), 2)) {
            int size = Memory.intAt(rest.address(), 0);
            int listInts = listInts(levels.size(), links);
            levels.add(new Level(
                    size, rest.address() + Integer.BYTES, rest.address() + (1L + size) * Integer.BYTES, listInts));
            rest = rest.from((1 + size * (1L + listInts)) * Integer.BYTES);
        }
    }

    static void write(HnswGraph graph, int firstItem, FileChannel channel) throws IOException {
        FileIo.writeFully(
                channel,
                FileIo.littleEndian(HEADER_INTS * Integer.BYTES)
                        .putInt(firstItem)
                        .putInt(graph.entryNode())
                        .putInt(graph.numLevels())
                        .putInt(graph.maxConn())
                        .flip());
        for (int level = 0; level < graph.numLevels(); level++) {
            HnswGraph.NodesIterator sorted = graph.getSortedNodes(level);
            int[] nodes =
                    IntStream.generate(sorted::nextInt).limit(sorted.size()).toArray();
            int listBytes = listInts(level, graph.maxConn()) * Integer.BYTES;
            ByteBuffer bytes = FileIo.littleEndian(Integer.BYTES + nodes.length * (Integer.BYTES + listBytes))
                    .putInt(nodes.length);
            Arrays.stream(nodes).forEach(bytes::putInt);
            for (int node : nodes) {
                int end = bytes.position() + listBytes;
                graph.seek(level, node);
                bytes.putInt(graph.neighborCount());
                for (int link = graph.neighborCount(); link > 0; link--) {
                    bytes.putInt(graph.nextNeighbor());
                }
                bytes.position(end);
            }
            FileIo.writeFully(channel, bytes.flip());
        }
    }

    int firstItem() {
        return firstItem;
    }

    int size() {
        return levels.getFirst().size();
    }

    /** So many allowed items with high scores. Empty if it has not found as many within so many visits. */
    Optional<int[]> search(Scores scores, IntPredicate allowed, int count, int mostVisits) {
        var found = new TopKnnCollector(count, mostVisits);
        try {
            HnswGraphSearcher.search(new Scorer(scores), found, new Reader(), new Allowed(allowed));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found.earlyTerminated() || found.numCollected() < count
                ? Optional.empty()
                : Optional.of(Arrays.stream(found.topDocs().scoreDocs)
                        .mapToInt(hit -> firstItem + hit.doc)
                        .toArray());
    }

    private static int listInts(int level, int links) {
        return 1 + (level == 0 ? 2 * links : links);
    }

    private final class Scorer implements RandomVectorScorer {
        private final Scores scores;

        Scorer(Scores scores) {
            this.scores = scores;
        }

        @Override
        public float score(int node) {
            return scores.of(firstItem + node);
        }

        @Override
        public int maxOrd() {
            return size();
        }
    }

    private final class Allowed implements Bits {
        private final IntPredicate items;

        Allowed(IntPredicate items) {
            this.items = items;
        }

        @Override
        public boolean get(int node) {
            return items.test(firstItem + node);
        }

        @Override
        public int length() {
            return size();
        }
    }

    /** One search's place in the graph. */
    private final class Reader extends HnswGraph {
        private long list;
        private int taken;

        @Override
        public void seek(int level, int node) {
            Level on = levels.get(level);
            int place = level == 0
                    ? node
                    : Ascending.countBelow(on, on.size(), (own, at) -> Memory.intAt(own.nodes(), at), node);
            list = on.lists() + (long) place * on.listInts() * Integer.BYTES;
            taken = 0;
        }

        @Override
        public int neighborCount() {
            return Memory.intAt(list, 0);
        }

        @Override
        public int nextNeighbor() {
            return taken < neighborCount() ? Memory.intAt(list, ++taken) : DocIdSetIterator.NO_MORE_DOCS;
        }

        @Override
        public int size() {
            return ItemGraph.this.size();
        }

        @Override
        public int numLevels() {
            return levels.size();
        }

        @Override
        public int maxConn() {
            return links;
        }

        @Override
        public int entryNode() {
            return entry;
        }

        @Override
        public NodesIterator getNodesOnLevel(int level) {
            throw new UnsupportedOperationException("A search lists no level");
        }
    }
}
