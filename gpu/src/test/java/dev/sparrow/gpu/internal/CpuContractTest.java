package dev.sparrow.gpu.internal;

import dev.sparrow.engine.internal.cpu.CpuDevice;
import dev.sparrow.engine.internal.device.Device;

class CpuContractTest implements DeviceContract {
    @Override
    public Device open(long budget) {
        return new CpuDevice(3, budget);
    }
}
