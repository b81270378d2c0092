package dev.sparrow.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Overrides;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans with GPUs, which are quick at all but what their hosts do for them. */
class GpuPlanTest {
    private static final long MEMORY = 16L << 30;
    private static final DeviceSettings CPU = new DeviceSettings(MEMORY);
    private static final DeviceSettings GPU = new DeviceSettings(MEMORY, true, 0);

    @Test
    void tablesGoToTheGpuRatherThanTheCpuBesideIt() {
        List<Request> requests = requests(8, "sharding = table-wise");

        assertThat(tablesOn(1, plan(requests, CPU, CPU))).isEqualTo(4);
        assertThat(tablesOn(1, plan(requests, CPU, GPU))).isEqualTo(8);
        assertThat(tablesOn(0, plan(requests, GPU, CPU))).isEqualTo(8);
    }

    @Test
    void whatDoesNotFitTheGpuGoesToTheCpu() {
        Plan plan = plan(requests(8, "sharding = table-wise, storage = memory"), CPU, GPU.withMemory(1L << 30));

        assertThat(tablesOn(1, plan)).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ids = zch", "storage = ssd, cache-rows = 64"})
    void whatTheHostDoesForAGpuIsNoQuicker(String settings) {
        assertThat(speedup(requests(1, "ids = hash"))).isCloseTo(Work.CORES_A_GPU, within(0.1));
        assertThat(speedup(requests(1, settings))).isBetween(1.0, Work.CORES_A_GPU / 4);
    }

    @Test
    void gpusOfOneProcessExchangeMoreCheaplyThanThoseOfTwo() {
        List<Request> requests = requests(1, "sharding = row-wise");

        assertThat(nanos(plan(requests, GPU, GPU))).isLessThan(nanos(plan(requests, GPU, GPU.at(0, 1))) / 2);
    }

    @Test
    void hostsWithOneGpuEachMakeThePlanOfOneProcess() {
        List<Request> requests = requests(3, "ids = hash");

        assertThat(plan(requests, GPU, GPU.at(1, 1)).tables())
                .isEqualTo(plan(requests, GPU, GPU).tables());
    }

    private static double speedup(List<Request> requests) {
        return nanos(plan(requests, CPU)) / nanos(plan(requests, GPU));
    }

    private static double nanos(Plan plan) {
        return (double) plan.devices().getFirst().stepNanos();
    }

    private static long tablesOn(int device, Plan plan) {
        return plan.tables().stream()
                .filter(table -> table.shards().getFirst().device() == device)
                .count();
    }

    private static Plan plan(List<Request> requests, DeviceSettings... devices) {
        return Planner.plan(
                requests, new Job(List.of(devices), Overrides.NONE.settings().store(), 2048, 1 << 16, 0));
    }

    private static List<Request> requests(int count, String settings) {
        return HostsTest.requests(count, 1, settings);
    }
}
