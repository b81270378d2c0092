package dev.sparrow.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheRowsTest {
    @ParameterizedTest
    @CsvSource({"2, 1", "2, 3", "3, 2", "4, 5"})
    void theSizeOfACacheChangesNoSharding(int devices, int tables) {
        for (double idsPerExample : new double[] {1, 4, 20}) {
            List<List<?>> usual = shardings(plan(devices, tables, idsPerExample, "auto"));
            for (long rows : new long[] {8, 5000, 900_000}) {
                Plan plan = plan(devices, tables, idsPerExample, String.valueOf(rows));

                assertThat(shardings(plan)).isEqualTo(usual);
                assertThat(plan.tables().getFirst().shards())
                        .allSatisfy(shard ->
                                assertThat(shard.cacheRows()).isEqualTo(Math.ceilDiv(rows * shard.rows(), 1_000_000)));
            }
        }
    }

    @Test
    void cachesThatDoNotFitTheUsualPlanGetAnother() {
        List<Request> requests =
                new ArrayList<>(HostsTest.requests(1, 0.01, "storage = ssd, rows = 1e8, cache-rows = 5e6"));

        assertThat(Planner.plan(requests, job(2)).tables().getFirst().shards()).hasSize(2);
    }

    private static Plan plan(int devices, int tables, double idsPerExample, String cacheRows) {
        List<Request> requests = new ArrayList<>(HostsTest.requests(tables + 1, 3, "storage = memory, rows = 1000"));
        requests.set(
                0,
                HostsTest.requests(1, idsPerExample, "storage = ssd, cache-rows = " + cacheRows)
                        .getFirst());
        return Planner.plan(requests, job(devices));
    }

    private static Job job(int devices) {
        Settings settings = Overrides.NONE
                .with("devices", String.valueOf(devices))
                .with("device.memory", "1200M")
                .settings();
        return new Job(settings.devices(), settings.store(), 2048, 1 << 16, 0);
    }

    private static List<List<?>> shardings(Plan plan) {
        return plan.tables().stream()
                .flatMap(table -> table.shards().stream()
                        .<List<?>>map(
                                shard -> List.of(table.sharding(), shard.device(), shard.rows(), shard.columns())))
                .toList();
    }
}
