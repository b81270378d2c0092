package dev.sparrow.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An embedded runtime with exact ids, held against a map. With SGD at a rate of 1 and rows that start at 0, a row counts its updates. */
class ExactIdsTest {
    private static final int BATCH = 64;

    private record Seen(int uses, int turn, float weight) {}

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "1, 0, 100000, table-wise",
        "3, 0, 8, row-wise",
        "1, 4, 64, column-wise",
        "2, 3, 64, replicated",
        "3, 6, 100000, table-row-wise"
    })
    void idsAreAdmittedAndExpireByTheirUsesAcrossARestoreOnOtherDevices(
            int minCount, int expireAfter, int cacheRows, String sharding) {
        var random = new Random(minCount);
        Map<Long, Seen> seen = new HashMap<>();
        int turn = 0;
        for (int devices : new int[] {2, 1, 3}) {
            try (EmbeddingRuntime tables = EmbeddingRuntime.builder()
                    .table("t", 6)
                    .sum("f", "t")
                    .batchSize(BATCH)
                    .folder(folder)
                    .set("devices", "" + devices)
                    .set(
                            "tables.t",
                            "{ optimizer = sgd, learning-rate = 1, init-range = 0, min-count = %d, expire-after = %d, cache-rows = %d, sharding = %s }"
                                    .formatted(minCount, expireAfter, cacheRows, sharding))
                    .open()) {
                assertThat(tables.restore().isPresent()).isEqualTo(turn > 0);
                for (int step = 0; step < 25; step++) {
                    int over = turn;
                    seen.values().removeIf(id -> expireAfter > 0 && over - id.turn() >= expireAfter);
                    long[] ids = LongStream.generate(
                                    () -> ((long) Math.pow(2000, random.nextDouble())) * 0x4000_0000_0000_0001L)
                            .limit(BATCH)
                            .toArray();
                    boolean learns = step % 5 != 3;
                    SparseBatch.Builder batch = SparseBatch.builder(BATCH).ids("f", ids);
                    float[] vectors = tables.forward((learns ? batch : batch.forScoring()).build());
                    for (int at = 0; at < vectors.length; at++) {
                        assertThat(vectors[at] + 0f)
                                .isEqualTo(seen.getOrDefault(ids[at / 6], new Seen(0, 0, 0))
                                        .weight());
                    }
                    boolean updates = learns && step % 7 != 2;
                    if (updates) {
                        Arrays.fill(vectors, -1);
                        tables.backward(vectors);
                    } else {
                        tables.release();
                    }
                    if (learns) {
                        use(seen, ids, ++turn, minCount, updates);
                    }
                }
                tables.checkpoint();
            }
        }
    }

    private static void use(Map<Long, Seen> seen, long[] ids, int turn, int minCount, boolean updates) {
        for (long id : ids) {
            seen.merge(id, new Seen(1, turn, 0), (old, _) -> new Seen(old.uses() + 1, turn, old.weight()));
        }
        for (long id : ids) {
            seen.compute(
                    id,
                    (_, now) -> new Seen(now.uses(), turn, now.weight() + (updates && now.uses() >= minCount ? 1 : 0)));
        }
    }
}
