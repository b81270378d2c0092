package dev.sparrow.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSettings;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans over several hosts, and their predicted steps. */
class HostsTest {
    private static final int BATCH = 2048;
    private static final int MAX_IDS = 1 << 16;
    private static final Settings DEFAULTS = Overrides.NONE.settings();

    @ParameterizedTest
    @ValueSource(strings = {"table-row-wise", "table-column-wise"})
    void eachTableIsSplitOverTheDevicesOfOneHostAndTheHostsShareTheTables(String sharding) {
        Plan plan = plan(requests(2, 1, "sharding = " + sharding), 0, 0, 1, 1);

        assertThat(plan.tables().stream().map(HostsTest::devicesOf))
                .containsExactlyInAnyOrder(List.of(0, 1), List.of(2, 3));
        assertThat(plan.tables().getFirst().shards())
                .allMatch(shard -> shard.rows() * shard.columns() == 1_000_000 * 32 / 2);
    }

    @Test
    void aPinNarrowsTheHostsDevices() {
        Plan plan = plan(requests(1, 20, "sharding = table-row-wise, devices = [2, 3, 5]"), 0, 0, 0, 1, 1, 1);

        assertThat(devicesOf(plan.tables().getFirst())).containsExactly(3, 5);
    }

    @Test
    void busyTablesAreSplitWithinAHostRatherThanOverAll() {
        assertThat(plan(requests(2, 100, "optimizer = rowwise-adagrad"), 0, 0, 0, 1, 1, 1)
                        .tables())
                .extracting(Plan.TablePlan::sharding)
                .containsOnly(Sharding.TABLE_ROW_WISE);
        assertThat(plan(requests(2, 1, "dim = 512"), 0, 0, 0, 1, 1, 1).tables())
                .extracting(Plan.TablePlan::sharding)
                .containsAnyOf(Sharding.TABLE_COLUMN_WISE, Sharding.COLUMN_WISE);
    }

    @Test
    void aTableIsSplitOverOneHostsDevicesButNotOverTheNetwork() {
        List<Request> requests = requests(1, 4, "optimizer = rowwise-adagrad");

        assertThat(plan(requests, 0, 0, 0, 0).tables().getFirst().sharding()).isEqualTo(Sharding.ROW_WISE);
        assertThat(plan(requests, 0, 0, 1, 1).tables().getFirst().sharding()).isNotEqualTo(Sharding.ROW_WISE);
    }

    @Test
    void hostsOfOneDeviceMakeThePlanOfOneProcessButPredictTheirPackets() {
        List<Request> requests = requests(4, 4, "");
        Plan together = plan(requests, 0, 0, 0);
        Plan apart = plan(requests, 0, 1, 2);

        assertThat(apart.tables()).isEqualTo(together.tables());
        assertThat(work(together, DEFAULTS).of(Work.PACKET)).isZero();
        assertThat(work(apart, DEFAULTS).of(Work.PACKET)).isPositive();
        assertThat(work(apart, Overrides.NONE.with("cluster.mtu", "8192").settings())
                        .of(Work.PACKET))
                .isLessThan(work(apart, DEFAULTS).of(Work.PACKET) / 4);
        assertThat(work(
                                together,
                                Overrides.NONE.with("cluster.transport", "udp").settings())
                        .of(Work.PACKET))
                .isPositive();
    }

    @Test
    void aSlowerMachineHasALongerStep() {
        Plan plan = plan(requests(3, 1, ""), 0, 0);
        Speeds usual = Speeds.RECORDED;
        var slow = new Speeds(2 * usual.scalar(), 2 * usual.vector(), 2 * usual.memory(), 2 * usual.system());

        assertThat(PredictedPlan.of(plan, pipeline(DEFAULTS), () -> slow)
                        .predictedStepSeconds()
                        .orElseThrow())
                .isCloseTo(2e-9 * work(plan, DEFAULTS).nanos(), withinPercentage(1e-6));
    }

    @Test
    void whatANodeSetsForItselfChangesThePredictionAndNoPlan() {
        List<Request> requests = requests(3, 1, "storage = ssd, cache-rows = 5000");
        Settings direct = Overrides.NONE
                .with("store", "{ direct-io = true, l2-size = 1M }")
                .settings();
        Plan plan = plan(requests, 0, 0);

        assertThat(Planner.plan(requests, new Job(devices(0, 0), direct.store(), BATCH, MAX_IDS, 0)))
                .isEqualTo(plan);
        assertThat(work(plan, direct).of(Work.STORE_READ))
                .isGreaterThan(2 * work(plan, DEFAULTS).of(Work.STORE_READ));
        assertThat(work(plan, direct).of(Work.DIRECT_READ)).isPositive();
    }

    private static Tally work(Plan plan, Settings settings) {
        return StepWork.of(plan, pipeline(settings));
    }

    private static Pipeline pipeline(Settings settings) {
        return new Pipeline(settings, BATCH, MAX_IDS, new Tally(), 0, 2);
    }

    private static List<Integer> devicesOf(Plan.TablePlan table) {
        return table.shards().stream().map(Plan.Placement::device).toList();
    }

    private static Plan plan(List<Request> requests, int... hosts) {
        return Planner.plan(requests, new Job(devices(hosts), DEFAULTS.store(), BATCH, MAX_IDS, 0));
    }

    /** Each is in a process of its own. */
    private static List<DeviceSettings> devices(int... hosts) {
        return IntStream.range(0, hosts.length)
                .mapToObj(device -> new DeviceSettings(16L << 30).at(hosts[device], device))
                .toList();
    }

    static List<Request> requests(int count, double idsPerExample, String settings) {
        TableSettings table = Overrides.NONE
                .with("tables.default", "{ dim = 32, optimizer = adagrad, " + settings + " }")
                .settings()
                .defaultTable();
        return IntStream.range(0, count)
                .mapToObj(index -> new Request(
                        table.toSpec("t" + index, () -> 1_000_000),
                        table.constraints(),
                        new TableLoad(1, idsPerExample, 1e6, 0.8)))
                .toList();
    }
}
