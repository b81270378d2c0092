package dev.sparrow.model;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.export.Calls;
import dev.sparrow.model.internal.retrieval.Query;
import dev.sparrow.model.internal.retrieval.Ranked;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.retrieval.SingleSearch;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the top items for a user, with a model that has learnt from events and that {@code sparrow export} wrote.
 *
 * {@snippet :
 * try (Recommender recommender = Recommender.open(Path.of("shop.sparrow"))) {
 *     List<Recommendation> known = recommender.forUser(42).top(10);
 *     List<Recommendation> fresh = recommender.forItems(List.of("tent", "stove")).where(inStock::contains).top(10);
 * }
 * }
 *
 * <p>An id is text or a whole number. Any number of threads may search at once, each on its own thread. The file is mapped, not
 * loaded, so replace it only by renaming another over it. The JVM needs {@code --add-modules=jdk.incubator.vector}.
 */
public final class Recommender implements AutoCloseable {
    @FunctionalInterface
    private interface Search {
        Ranked run(SingleSearch search, boolean keepsSeen, IntPredicate filter, int top);
    }

    private final Calls calls = new Calls("recommender");
    private final RetrievalModel model;
    private final Deque<SingleSearch> idle = new ConcurrentLinkedDeque<>();

    private Recommender(Path file) {
        model = RetrievalModel.ofExport(file);
        idle.add(new SingleSearch(model));
    }

    /**
     * Maps the export, and reads it through once to verify its checksum.
     *
     * @throws BadInputException if the file is missing, damaged, or of a model that predicts a label
     */
    public static Recommender open(Path export) {
        return new Recommender(export);
    }

    /** By the user's events in the log. One who has none gets the most popular items. */
    public Request forUser(Object user) {
        String id = idOf(user);
        return new Request((search, keepsSeen, filter, top) ->
                search.forUser(Query.ofUser(model.events(), id, keepsSeen), filter, top));
    }

    /** By these items, the latest last. Those that no event of the log has count only as seen; with no others, the most popular come. */
    public Request forItems(List<?> items) {
        List<String> ids = items.stream().map(Recommender::idOf).toList();
        return new Request((search, keepsSeen, filter, top) ->
                search.forUser(Query.ofItems(model.events(), ids, keepsSeen), filter, top));
    }

    /** The items nearest to this one, with their cosines. {@link Request#top} refuses an item that the model does not have. */
    public Request similarTo(Object item) {
        String id = idOf(item);
        return new Request((search, _, filter, top) -> search.similarTo(model.requireItem(id), filter, top));
    }

    /** Waits for the calls in flight, and unmaps the file. Later searches throw {@link IllegalStateException}. */
    @Override
    public void close() {
        calls.close(() -> {
            idle.forEach(SingleSearch::close);
            model.close();
        });
    }

    private static String idOf(Object id) {
        if (!(id instanceof CharSequence
                || id instanceof Long
                || id instanceof Integer
                || id instanceof Short
                || id instanceof BigInteger
                || id instanceof UUID)) {
            throw new BadInputException(
                    "An id is text or a whole number, but " + Wording.quote(String.valueOf(id)) + " is neither.");
        }
        return id.toString();
    }

    /** What to search for. It never changes: each method but {@link #top} gives another. */
    public final class Request {
        private final Search search;
        private final boolean keepsSeen;
        private final IntPredicate filter;

        private Request(Search search) {
            this(search, false, _ -> true);
        }

        private Request(Search search, boolean keepsSeen, IntPredicate filter) {
            this.search = search;
            this.keepsSeen = keepsSeen;
            this.filter = filter;
        }

        /** Only items whose id passes. The filter is asked on the caller's thread, and only of items that could be chosen. */
        public Request where(Predicate<String> allowed) {
            return new Request(
                    search,
                    keepsSeen,
                    filter.and(item -> allowed.test(model.events().items().id(item))));
        }

        /** Also the items of the history, which are otherwise left out. */
        public Request keepSeen() {
            return new Request(search, true, filter);
        }

        /**
         * The best first. There are fewer only if fewer are allowed.
         *
         * @throws BadInputException unless the count is from 1 to 10,000
         */
        public List<Recommendation> top(int count) {
            Ranked.requireTop(count, "The count");
            return calls.run(() -> {
                SingleSearch own = Objects.requireNonNullElseGet(idle.pollFirst(), () -> new SingleSearch(model));
                try {
                    Ranked found = search.run(own, keepsSeen, filter, count);
                    return IntStream.range(0, found.size())
                            .mapToObj(rank ->
                                    new Recommendation(model.events().items().id(found.item(rank)), found.score(rank)))
                            .toList();
                } finally {
                    idle.addFirst(own);
                }
            });
        }
    }
}
