package dev.sparrow.gpu.internal;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.device.internal.Device;
import org.junit.jupiter.api.BeforeAll;

/** The contract on GPU 0 of the driver that the system has. */
class GpuContractTest implements DeviceContract {
    @BeforeAll
    static void requireGpu() {
        try {
            new CudaProvider().describe();
        } catch (BadInputException e) {
            abort(e.getMessage());
        }
    }

    @Override
    public Device open(long budget) {
        return new CudaProvider().open(new DeviceSettings(budget, true, 0), 2);
    }
}
