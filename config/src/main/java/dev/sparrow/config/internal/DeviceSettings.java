package dev.sparrow.config.internal;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;

/** A group of CPU cores, and the bytes that it may allocate. */
public record DeviceSettings(long memory) {
    private static final double SHARE_OF_MACHINE = 0.6;

    static List<DeviceSettings> readAll(Section root) {
        Section defaults = root.section("device");
        List<Section> devices = root.isList("devices")
                ? root.sections("devices")
                : Collections.nCopies(root.integer("devices", 1, 4096), defaults);
        if (devices.size() != 1) {
            throw root.invalid("devices", "one device: this version does not shard tables");
        }
        return devices.stream()
                .map(device -> read(device.withDefaults(defaults)))
                .toList();
    }

    /** The memory of this machine, or the limit of its container. */
    public static long machineMemory() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }

    private static DeviceSettings read(Section device) {
        device.oneOf("kind", List.of("cpu"));
        device.allowing(Defaults.keysOf("device"));
        return new DeviceSettings(
                device.bytesOrAuto("memory").orElseGet(() -> (long) (machineMemory() * SHARE_OF_MACHINE)));
    }
}
