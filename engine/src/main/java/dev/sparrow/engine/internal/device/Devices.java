package dev.sparrow.engine.internal.device;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.engine.internal.cpu.CpuDevice;

/** Opens the device that settings describe. */
public final class Devices {
    private Devices() {}

    /** {@code threads} is its share of this process's cores. */
    public static Device open(DeviceSettings settings, int threads) {
        return new CpuDevice(threads, settings.memory());
    }
}
