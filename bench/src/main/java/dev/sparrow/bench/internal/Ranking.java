package dev.sparrow.bench.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.model.ColumnBatch;
import dev.sparrow.model.Scorer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Times one user with 500 candidates, in one call that shares the user's half of the columns, as 500 whole rows, and as typed columns. */
final class Ranking {
    record Result(Micros shared, Micros whole, Micros typed) {}

    record Micros(long p50, long p99) {}

    private static final int CANDIDATES = 500;
    private static final int WARM_UP_CALLS = 3000;
    private static final int TIMED_CALLS = 2000;

    record Request(Map<String, Long> user, List<Map<String, Long>> candidates, List<Map<String, Long>> wholeRows) {}

    private Ranking() {}

    static Result measure(Path export, Path log) throws IOException {
        List<Request> requests = requestsOf(log);
        List<Map.Entry<Map<String, Long>, ColumnBatch>> typed = requests.stream()
                .map(request -> Map.entry(request.user(), batchOf(request.candidates())))
                .toList();
        try (var scorer = Scorer.open(export)) {
            return new Result(
                    percentiles(requests, request -> check(scorer.score(request.user(), request.candidates()))),
                    percentiles(requests, request -> check(scorer.score(request.wholeRows()))),
                    percentiles(typed, request -> check(scorer.score(request.getKey(), request.getValue()))));
        }
    }

    /** Only the call that shares the user's columns, with maps. */
    static Micros measureShared(Path export, Path log) throws IOException {
        List<Request> requests = requestsOf(log);
        try (var scorer = Scorer.open(export)) {
            return percentiles(requests, request -> check(scorer.score(request.user(), request.candidates())));
        }
    }

    static List<Request> requestsOf(Path log) throws IOException {
        List<Map<String, Long>> rows = Scoring.rowsOf(log);
        return IntStream.range(0, rows.size() / CANDIDATES)
                .mapToObj(at -> requestOf(rows.subList(at * CANDIDATES, (at + 1) * CANDIDATES)))
                .toList();
    }

    static ColumnBatch batchOf(List<Map<String, Long>> rows) {
        ColumnBatch.Builder batch = ColumnBatch.builder(rows.size());
        rows.getFirst()
                .keySet()
                .forEach(column -> batch.column(
                        column,
                        rows.stream()
                                .mapToLong(row -> requireNonNull(row.get(column)))
                                .toArray()));
        return batch.build();
    }

    static void check(double[] scores) {
        if (!(scores[0] > 0)) {
            throw new IllegalStateException("A score is no probability");
        }
    }

    /** The columns with an odd number are the user's. */
    private static Request requestOf(List<Map<String, Long>> rows) {
        Map<String, Long> user = new HashMap<>(rows.getFirst());
        user.keySet().removeIf(column -> Integer.parseInt(column.substring(1)) % 2 == 0);
        var request = new Request(user, new ArrayList<>(), new ArrayList<>());
        for (Map<String, Long> row : rows) {
            request.candidates().add(new HashMap<>(row));
            request.candidates().getLast().keySet().removeAll(user.keySet());
            request.wholeRows().add(new HashMap<>(row));
            request.wholeRows().getLast().putAll(user);
        }
        return request;
    }

    static <T> Micros percentiles(List<T> requests, Consumer<T> call) {
        long[] nanos = new long[TIMED_CALLS];
        for (int at = 0; at < WARM_UP_CALLS + TIMED_CALLS; at++) {
            long start = System.nanoTime();
            call.accept(requests.get(at % requests.size()));
            nanos[Math.max(0, at - WARM_UP_CALLS)] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        return new Micros(nanos[TIMED_CALLS / 2] / 1000, nanos[TIMED_CALLS * 99 / 100] / 1000);
    }
}
