package dev.sparrow.model.internal.retrieval;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.kernel.Kernels;
import dev.sparrow.device.internal.kernel.Scratch;
import dev.sparrow.device.internal.kernel.SearchKernels;
import dev.sparrow.device.internal.kernel.Task;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.linear.Parallel;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Finds the exact top items of many users, by matrix products of a group of users with a block of items. For one thread at a time. */
public final class BatchSearch implements AutoCloseable {
    /** The scores of a group and a block fit a core's cache. */
    private static final int GROUP = 192;

    private static final int BLOCK = 384;

    private final RetrievalModel model;
    private final Arena arena = Arena.ofShared();
    private final Tower tower;
    private final Kernels kernels = new Kernels(1, arena);
    private final Scratch scratch = new Scratch(arena);
    private final Matrix users;
    private final Matrix scores;

    private BatchSearch(RetrievalModel model) {
        this.model = model;
        tower = model.newUserTower();
        LongFunction<Buffer> memory = bytes -> Buffer.of(arena.allocate(bytes, 64));
        users = Matrix.allocate(memory, GROUP, model.vectors().columns());
        scores = Matrix.allocate(memory, GROUP, BLOCK);
    }

    /** Hands over each case with its items, in order and on the caller's thread. One with no history gets the most popular. */
    public static <T> void run(
            RetrievalModel model,
            Iterator<T> cases,
            Function<T, Query> queryOf,
            int top,
            int threads,
            BiConsumer<T, Ranked> receiver) {
        List<BatchSearch> searches = new ArrayList<>();
        try (var parallel = new Parallel(threads, () -> {})) {
            while (cases.hasNext()) {
                List<List<T>> groups = new ArrayList<>();
                while (groups.size() < threads && cases.hasNext()) {
                    groups.add(nextGroup(cases));
                    if (searches.size() < groups.size()) {
                        searches.add(new BatchSearch(model));
                    }
                }
                List<List<Ranked>> found = parallel.map(
                        IntStream.range(0, groups.size()).boxed().toList(),
                        group -> searches.get(group)
                                .search(groups.get(group).stream().map(queryOf).toList(), top));
                for (int group = 0; group < groups.size(); group++) {
                    for (int at = 0; at < groups.get(group).size(); at++) {
                        receiver.accept(
                                groups.get(group).get(at), found.get(group).get(at));
                    }
                }
            }
        } finally {
            searches.forEach(BatchSearch::close);
        }
    }

    @Override
    public void close() {
        try (arena) {
            tower.close();
        }
    }

    private static <T> List<T> nextGroup(Iterator<T> cases) {
        List<T> group = new ArrayList<>();
        while (group.size() < GROUP && cases.hasNext()) {
            group.add(cases.next());
        }
        return group;
    }

    private List<Ranked> search(List<Query> all, int top) {
        List<Query> queries = all.stream().filter(Query::hasHistory).toList();
        List<TopItems> best = queries.stream().map(_ -> new TopItems(top)).toList();
        tower.embedUsers(queries, users);
        Matrix items = model.vectors();
        for (int first = 0; first < items.rows() && !queries.isEmpty(); first += BLOCK) {
            Matrix block = items.rowRange(first, Math.min(BLOCK, items.rows() - first));
            multiply(users.firstRows(queries.size()), block);
            for (int user = 0; user < queries.size(); user++) {
                offer(scores.address(user, 0), first, block.rows(), queries.get(user), best.get(user));
            }
        }
        Iterator<TopItems> next = best.iterator();
        return all.stream()
                .map(query -> query.hasHistory() ? next.next().ranked() : model.popular(query::allows, top))
                .toList();
    }

    private void multiply(Matrix group, Matrix block) {
        Matrix result = scores.firstRows(group.rows()).columnRange(0, block.rows());
        for (Task task : kernels.tasksOf(new Op.MatMul(group, block.transpose(), result, new Op.Epilogue.None()))) {
            task.run(scratch);
        }
    }

    private static void offer(long row, int firstItem, int count, Query query, TopItems best) {
        for (int at = 0; (at = SearchKernels.nextAbove(row, at, count, best.bar())) < count; at++) {
            if (query.allows(firstItem + at)) {
                best.offer(firstItem + at, Memory.floatAt(row, at));
            }
        }
    }
}
