package dev.sparrow.config.internal;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * A group of CPU cores, and the bytes that it may allocate.
 *
 * @param chosen whether the user set the memory, and so means caches to fill it
 */
public record DeviceSettings(long memory, boolean chosen) {
    static final int MAX_DEVICES = 1024;
    private static final double SHARE_OF_MACHINE = 0.6;

    public DeviceSettings(long memory) {
        this(memory, true);
    }

    static List<DeviceSettings> readAll(Section root) {
        Section defaults = root.section("device");
        List<Section> devices = root.isList("devices")
                ? root.sections("devices")
                : Collections.nCopies(root.integer("devices", 1, MAX_DEVICES), defaults);
        if (devices.isEmpty() || devices.size() > MAX_DEVICES) {
            throw root.invalid("devices", "a count or a list of 1 to " + Wording.count(MAX_DEVICES) + " devices");
        }
        long share = (long) ((double) machineMemory() * SHARE_OF_MACHINE / devices.size());
        return devices.stream()
                .map(device -> read(device.withDefaults(defaults), share))
                .toList();
    }

    /** The memory of this machine, or the limit of its container. */
    public static long machineMemory() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }

    private static DeviceSettings read(Section device, long share) {
        device.oneOf("kind", List.of("cpu"));
        device.allowing(Defaults.keysOf("device"));
        OptionalLong memory = device.bytesOrAuto("memory");
        return new DeviceSettings(memory.orElse(share), memory.isPresent());
    }
}
