package dev.sparrow.device.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.cpu.CpuDevice;
import java.util.List;
import java.util.ServiceLoader;

/** Opens the device that settings describe. A GPU that cannot be had is an error, and never becomes a CPU. */
public final class Devices {
    /** The rest is for the driver, cuBLAS and a display. */
    private static final double SHARE_OF_GPU = 0.85;

    private Devices() {}

    /** The settings have been {@link #sized}. {@code threads} is its share of this process's cores. */
    public static Device open(DeviceSettings settings, int threads) {
        if (!settings.isGpu()) {
            return new CpuDevice(threads, settings.memory());
        }
        return gpus().open(settings, threads);
    }

    /**
     * The devices of one machine, with the memory of each GPU filled in where it was left open. That is a share of
     * all its memory, not of what is free, so that a plan is the same from run to run. No GPU is opened.
     */
    public static List<DeviceSettings> sized(List<DeviceSettings> devices) {
        return devices.stream()
                .map(device -> isOpenEnded(device) ? sized(device, devices) : device)
                .toList();
    }

    public static GpuProvider gpus() {
        return ServiceLoader.load(GpuProvider.class, Devices.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "A cuda device needs the library dev.sparrow:sparrow-gpu, which is not on the class path."));
    }

    private static boolean isOpenEnded(DeviceSettings device) {
        return device.isGpu() && !device.chosen() && device.memory() == 0;
    }

    private static DeviceSettings sized(DeviceSettings device, List<DeviceSettings> all) {
        int ordinal = device.ordinal();
        List<DeviceSettings> sharers =
                all.stream().filter(other -> other.ordinal() == ordinal).toList();
        double taken =
                sharers.stream().mapToDouble(other -> (double) other.memory()).sum();
        double left = (double) gpus().totalMemory(ordinal) * SHARE_OF_GPU - taken;
        long share = (long) left / sharers.stream().filter(Devices::isOpenEnded).count();
        if (share <= 0) {
            throw new BadInputException("Other devices take " + Wording.bytes(taken) + " of GPU " + ordinal
                    + ", which leaves too little memory for one more. Lower their memory.");
        }
        return device.withMemory(share);
    }
}
