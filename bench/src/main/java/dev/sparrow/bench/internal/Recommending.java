package dev.sparrow.bench.internal;

import dev.sparrow.model.Recommendation;
import dev.sparrow.model.Recommender;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.retrieval.BatchSearch;
import dev.sparrow.model.internal.retrieval.Query;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.retrieval.SingleSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Times a top 10 for one user after another, each of whom is new to the caches, and holds it against the exact one. */
final class Recommending {
    /** @param overlap the share of the exact top items that it has found */
    record Result(int items, double p50Millis, double p99Millis, double exactMillis, double overlap) {}

    private static final int TOP = 10;
    private static final int WARM_UP_USERS = 4000;
    private static final int TIMED_USERS = 2000;
    private static final int EXACT_SEARCHES = 50;

    private Recommending() {}

    static Result measure(Path export) {
        try (var recommender = Recommender.open(export);
                var model = RetrievalModel.ofExport(export);
                var search = new SingleSearch(model)) {
            Events events = model.events();
            IntFunction<String> userAt = place -> events.users()
                    .id(events.users().numberAt(place % events.users().size()));
            IntStream.range(0, WARM_UP_USERS)
                    .forEach(place -> recommender
                            .forUser(userAt.apply(TIMED_USERS + place))
                            .top(TOP));
            double[] millis = new double[TIMED_USERS];
            List<List<String>> found = new ArrayList<>();
            for (int place = 0; place < TIMED_USERS; place++) {
                long start = System.nanoTime();
                List<Recommendation> top =
                        recommender.forUser(userAt.apply(place)).top(TOP);
                millis[place] = (double) (System.nanoTime() - start) / 1e6;
                found.add(top.stream().map(Recommendation::item).toList());
            }
            Arrays.sort(millis);
            long[] shared = {0};
            BatchSearch.run(
                    model,
                    IntStream.range(0, TIMED_USERS).iterator(),
                    place -> Query.ofUser(events, userAt.apply(place), false),
                    TOP,
                    1,
                    (place, exact) -> shared[0] += Arrays.stream(exact.items())
                            .mapToObj(events.items()::id)
                            .filter(found.get(place)::contains)
                            .count());
            long start = System.nanoTime();
            IntStream.range(0, EXACT_SEARCHES).forEach(item -> search.exactlySimilarTo(item, TOP));
            double exactMillis = (double) (System.nanoTime() - start) / 1e6 / EXACT_SEARCHES;
            return new Result(
                    events.items().size(),
                    millis[TIMED_USERS / 2],
                    millis[TIMED_USERS * 99 / 100],
                    exactMillis,
                    (double) shared[0] / TIMED_USERS / TOP);
        }
    }
}
