package dev.sparrow.device.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import java.util.List;

/** The way to the GPUs, as a service. Each method throws {@link BadInputException} with what is missing, and the remedy. */
public interface GpuProvider {
    /** A line for each GPU, by ordinal, and then one for the libraries. It opens no GPU. */
    List<String> describe();

    /** All of a GPU's memory. It does not open the GPU. */
    long totalMemory(int ordinal);

    /** {@code threads} do the device's work on the host. */
    Device open(DeviceSettings settings, int threads);
}
