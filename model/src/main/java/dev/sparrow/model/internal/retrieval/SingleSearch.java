package dev.sparrow.model.internal.retrieval;

import dev.sparrow.device.internal.kernel.SearchKernels;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Finds the top items of one query at a time: exactly among the most popular, and among the others by their graphs, if they have any. */
public final class SingleSearch implements AutoCloseable {
    /** The candidates that a graph's search keeps, besides those that are asked for. */
    private static final int BEAM = 96;

    /** Found by quick sums, so many more are scored again in order. */
    private static final int SPARE = 4;

    /** A graph's step costs about as much as so many items in a scan, which takes over when a filter lets few through. */
    private static final int SCANNED_PER_VISIT = 8;

    private final RetrievalModel model;
    private final Matrix items;
    private final Arena arena = Arena.ofShared();
    private final Tower tower;
    private final SearchKernels kernels;
    private final Matrix user;

    public SingleSearch(RetrievalModel model) {
        this.model = model;
        items = model.vectors();
        tower = model.newUserTower();
        kernels = new SearchKernels(items.columns(), arena);
        user = Matrix.allocate(bytes -> Buffer.of(arena.allocate(bytes, 64)), 1, items.columns());
    }

    /** A query with no history gets the most popular items. */
    public Ranked forUser(Query query, IntPredicate filter, int top) {
        IntPredicate allowed = item -> query.allows(item) && filter.test(item);
        if (!query.hasHistory()) {
            return model.popular(allowed, top);
        }
        tower.embedUsers(List.of(query), user);
        return nearest(user.address(0, 0), allowed, top, model.graphs());
    }

    /** The scores are cosines. */
    public Ranked similarTo(int item, IntPredicate filter, int top) {
        return nearest(items.address(item, 0), other -> other != item && filter.test(other), top, model.graphs());
    }

    /** The same with no use of the index. */
    public Ranked exactlySimilarTo(int item, int top) {
        return nearest(items.address(item, 0), other -> other != item, top, List.of());
    }

    @Override
    public void close() {
        try (arena) {
            tower.close();
        }
    }

    private Ranked nearest(long vector, IntPredicate allowed, int top, List<ItemGraph> graphs) {
        var found = new TopItems(top + SPARE);
        scan(vector, 0, graphs.isEmpty() ? items.rows() : graphs.getFirst().firstItem(), allowed, found);
        for (ItemGraph graph : graphs) {
            Optional<int[]> near = graph.search(
                    item -> kernels.quickDot(vector, items.address(item, 0)),
                    allowed,
                    top + BEAM,
                    graph.size() / SCANNED_PER_VISIT);
            if (near.isPresent()) {
                Arrays.stream(near.get())
                        .forEach(item -> found.offer(item, kernels.quickDot(vector, items.address(item, 0))));
            } else {
                scan(vector, graph.firstItem(), graph.firstItem() + graph.size(), allowed, found);
            }
        }
        var best = new TopItems(top);
        Arrays.stream(found.ranked().items())
                .forEach(item -> best.offer(item, kernels.dot(vector, items.address(item, 0))));
        return best.ranked();
    }

    private void scan(long vector, int first, int end, IntPredicate allowed, TopItems found) {
        for (int item = first; item < end; item++) {
            float score = kernels.quickDot(vector, items.address(item, 0));
            if (score > found.bar() && allowed.test(item)) {
                found.offer(item, score);
            }
        }
    }
}
