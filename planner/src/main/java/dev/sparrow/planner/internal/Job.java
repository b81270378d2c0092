package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.StoreSettings;
import java.util.List;

/**
 * All that a plan depends on besides its tables.
 *
 * @param maxIds the room for the ids of a batch
 * @param fixedBytes what each device takes with no table on it: the dense model and the buffers of a step
 */
public record Job(List<DeviceSettings> devices, StoreSettings store, int batchSize, int maxIds, long fixedBytes) {
    boolean hasGpu() {
        return devices.stream().anyMatch(DeviceSettings::isGpu);
    }
}
