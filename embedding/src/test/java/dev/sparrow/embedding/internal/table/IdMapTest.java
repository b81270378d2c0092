package dev.sparrow.embedding.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Eviction;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.cpu.SteppedDevice;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdMapTest {
    private final SteppedDevice device = new SteppedDevice();
    private final Counters counters = new Counters();
    private final IdMap.Changes changes = IdMap.Changes.allocate(device::allocateHost, 1, 100_000);
    private long turn;

    @AfterEach
    void free() {
        device.close();
    }

    @Test
    void withRowsForTwiceTheIdsEachHasItsOwnInTheBucketThatItHashesTo() {
        TableSpec table = table(200_000, 100, Eviction.LEAST_RECENT);
        IdMap map = mapOf(table);
        long[] ids =
                LongStream.range(0, 100_000).map(id -> Hashes.text("user" + id)).toArray();
        long[] rows = step(map, ids);
        assertThat(Arrays.stream(rows).filter(row -> row >= 0).distinct().count())
                .isEqualTo(ids.length);
        assertThat(IntStream.range(0, ids.length))
                .allMatch(i -> map.find(ids[i]) == rows[i] && rows[i] / 2000 == Rows.home(table, ids[i]) / 2000);
    }

    @ParameterizedTest
    @CsvSource({"LEAST_RECENT, 1", "LEAST_FREQUENT, 2"})
    void thePolicyPicksTheVictim(Eviction policy, long victim) {
        IdMap map = mapOf(table(3, 1, policy));
        step(map, 1, 1, 1);
        step(map, 2);
        step(map, 3);
        long row = map.find(victim);
        assertThat(step(map, 4)).containsExactly(row);
        assertThat(map.find(victim)).isEqualTo(IdMap.NO_ROW);
        assertThat(changes.evicted().row(0)).isEqualTo(row);
        assertThat(counters.snapshot()).containsEntry(Count.EVICTIONS, 1L);
    }

    @Test
    void anIdOfThisStepOrTheOneBeforeIsNeverEvicted() {
        IdMap map = mapOf(table(2, 1, Eviction.LEAST_RECENT));
        step(map, 1);
        assertThat(step(map, 2, 3)[1]).isEqualTo(IdMap.NO_ROW);
        assertThat(counters.snapshot()).containsEntry(Count.COLLISIONS, 1L).containsEntry(Count.EVICTIONS, 0L);
        assertThat(step(map, 3)[0]).isNotEqualTo(IdMap.NO_ROW);
    }

    private long[] step(IdMap map, long... ids) {
        turn++;
        map.begin(changes, 0);
        return Arrays.stream(ids).map(id -> map.admit(id, 0, turn, changes)).toArray();
    }

    private IdMap mapOf(TableSpec table) {
        return new IdMap(device, 0, TableSlice.whole(table, 0), counters);
    }

    private static TableSpec table(long rows, int buckets, Eviction policy) {
        return new TableSpec(
                "t",
                rows,
                1,
                IdMapping.ZCH,
                Optimizer.SGD,
                1,
                1,
                0,
                buckets,
                policy,
                false,
                Precision.FLOAT32,
                Retention.EVERY_ID);
    }
}
