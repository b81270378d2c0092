package dev.sparrow.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.device.internal.Device;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StandInContractTest extends StandIn implements DeviceContract {
    private long held;
    private int opened;
    private int combineRun = 8;

    /** Each device of a test has another order and another size of grid. Nothing is left to timing. */
    @Override
    public Device open(long budget) {
        set("SEED", ++opened);
        set("MULTIPROCESSORS", opened % 3 + 1);
        var device = (CudaDevice) new CudaProvider().open(new DeviceSettings(budget, true, 0), 2);
        device.setCombineRun(combineRun);
        return device;
    }

    @BeforeEach
    void countWhatIsHeld() {
        held = tally("held");
    }

    @AfterEach
    void closedDevicesHoldNothing() {
        assertThat(tally("held")).isEqualTo(held);
    }

    @Test
    void theContractFailsWhenAStreamWaitIsDropped() {
        set("QUIET_MICROS", 100_000);
        assertThatAStreamWaits();
        set("DROP_WAITS", 1);
        assertThatThrownBy(this::assertThatAStreamWaits)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("200");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8, 16, 32})
    void everyRunThatAGpuMayChooseCombinesAlike(int run) {
        combineRun = run;
        assertCombinesAlike(2, 5, 9000, 4);
    }
}
