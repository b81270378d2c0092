package dev.sparrow.device.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import java.util.List;
import java.util.Set;

/** The way to the GPUs, as a service. Each method throws {@link BadInputException} with what is missing, and the remedy. */
public interface GpuProvider {
    /** A line for each GPU, by ordinal, and then one for the libraries. It opens no GPU. */
    List<String> describe();

    /** All of a GPU's memory. It does not open the GPU. */
    long totalMemory(int ordinal);

    /** {@code threads} do the device's work on the host. */
    Device open(DeviceSettings settings, int threads);

    /** Lets these GPUs, which are open, copy straight into each other's memory where the machine allows. Other copies pass through the host's. */
    void connect(Set<Integer> ordinals);
}
