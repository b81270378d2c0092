package dev.sparrow.bench.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.model.ColumnBatch;
import dev.sparrow.model.Scorer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Scores the first rows of a generated log, given as maps from column names to longs, and as typed columns. The names are interned, as constants in a service are. */
final class Scoring {
    private static final int ROWS = 65_536;

    private Scoring() {}

    static Map<String, Double> measure(Path export, Path log) throws IOException {
        Map<String, Double> seconds = new HashMap<>();
        try (var scorer = Scorer.open(export)) {
            List<Map<String, Long>> rows = rowsOf(log);
            for (int batch : List.of(1, 256)) {
                var next = new AtomicInteger();
                Runnable call = () -> {
                    int first = next.getAndUpdate(at -> (at + batch) % ROWS);
                    Ranking.check(scorer.score(rows.subList(first, first + batch)));
                };
                seconds.put(
                        String.valueOf(batch),
                        Timing.secondsPerCall(call, Duration.ofSeconds(batch == 1 ? 6 : 3), Duration.ofMillis(200)));
            }
            List<ColumnBatch> typed = IntStream.range(0, ROWS / 256)
                    .mapToObj(at -> Ranking.batchOf(rows.subList(256 * at, 256 * at + 256)))
                    .toList();
            var next = new AtomicInteger();
            Runnable call = () -> Ranking.check(scorer.score(typed.get(next.getAndIncrement() % typed.size())));
            seconds.put("typed", Timing.secondsPerCall(call, Duration.ofSeconds(3), Duration.ofMillis(200)));
        }
        return seconds;
    }

    static List<Map<String, Long>> rowsOf(Path log) throws IOException {
        List<Map<String, Long>> rows = new ArrayList<>();
        try (var reader = Files.newBufferedReader(log)) {
            String[] names = requireNonNull(reader.readLine()).split(",", -1);
            while (rows.size() < ROWS) {
                String[] cells = requireNonNull(reader.readLine()).split(",", -1);
                Map<String, Long> row = new HashMap<>();
                for (int cell = 1; cell < cells.length; cell++) {
                    row.put(names[cell].intern(), Long.valueOf(cells[cell]));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
