package dev.sparrow.model;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.export.Calls;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.retrieval.Ranked;
import dev.sparrow.model.internal.retrieval.SearchingModel;
import dev.sparrow.model.internal.retrieval.SearchingModel.Subject;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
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
    private final Calls calls = new Calls("recommender");
    private final SearchingModel model;

    private Recommender(Path file) {
        model = new SearchingModel(ExportFile.open(file), file);
        model.prepare();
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
        return new Request(new Subject.User(idOf(user)));
    }

    /** By these items, the latest last. Those that no event of the log has count only as seen; with no others, the most popular come. */
    public Request forItems(List<?> items) {
        return new Request(
                new Subject.History(items.stream().map(Recommender::idOf).toList()));
    }

    /** The items nearest to this one, with their cosines. {@link Request#top} refuses an item that the model does not have. */
    public Request similarTo(Object item) {
        return new Request(new Subject.SimilarTo(idOf(item)));
    }

    /** Waits for the calls in flight, and unmaps the file. Later searches throw {@link IllegalStateException}. */
    @Override
    public void close() {
        calls.close(model::close);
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
        private final Subject subject;
        private final boolean keepsSeen;
        private final IntPredicate filter;

        private Request(Subject subject) {
            this(subject, false, _ -> true);
        }

        private Request(Subject subject, boolean keepsSeen, IntPredicate filter) {
            this.subject = subject;
            this.keepsSeen = keepsSeen;
            this.filter = filter;
        }

        /** Only items whose id passes. The filter is asked on the caller's thread, and only of items that could be chosen. */
        public Request where(Predicate<String> allowed) {
            return new Request(
                    subject,
                    keepsSeen,
                    filter.and(item -> allowed.test(model.items().id(item))));
        }

        /** Also the items of the history, which are otherwise left out. */
        public Request keepSeen() {
            return new Request(subject, true, filter);
        }

        /**
         * The best first. There are fewer only if fewer are allowed.
         *
         * @throws BadInputException unless the count is from 1 to 10,000
         */
        public List<Recommendation> top(int count) {
            Ranked.requireTop(count, "The count");
            return calls.run(() -> {
                Ranked found = model.top(subject, keepsSeen, filter, count);
                return IntStream.range(0, found.size())
                        .mapToObj(rank -> new Recommendation(model.items().id(found.item(rank)), found.score(rank)))
                        .toList();
            });
        }
    }
}
