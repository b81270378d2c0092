package dev.sparrow.config.internal;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * A group of CPU cores or a GPU, and the bytes that it may allocate.
 *
 * @param memory 0 for a GPU with {@code memory = auto}, until the driver has been asked
 * @param chosen whether the user set the memory, and so means caches to fill it
 * @param ordinal which of its machine's GPUs it is; negative for CPU cores
 * @param host which of the run's machines has it, from 0
 * @param node which of the run's processes has it, from 0
 * @param matMulPrecision is float32 on CPU cores, whatever was set
 */
public record DeviceSettings(
        long memory, boolean chosen, int ordinal, int host, int node, MatMulPrecision matMulPrecision) {
    static final int MAX_DEVICES = 1024;

    private static final int CPU = -1;
    private static final double SHARE_OF_MACHINE = 0.6;

    public DeviceSettings(long memory) {
        this(memory, true, CPU);
    }

    public DeviceSettings(long memory, boolean chosen, int ordinal) {
        this(memory, chosen, ordinal, 0, 0, MatMulPrecision.FLOAT32);
    }

    public DeviceSettings at(int otherHost, int otherNode) {
        return new DeviceSettings(memory, chosen, ordinal, otherHost, otherNode, matMulPrecision);
    }

    public DeviceSettings withMemory(long bytes) {
        return new DeviceSettings(bytes, chosen, ordinal, host, node, matMulPrecision);
    }

    static List<DeviceSettings> readAll(Section root) {
        Section defaults = root.section("device");
        List<Section> listed = root.isList("devices")
                ? root.sections("devices")
                : Collections.nCopies(root.integer("devices", 1, MAX_DEVICES), defaults);
        if (listed.isEmpty() || listed.size() > MAX_DEVICES) {
            throw root.invalid("devices", "a count or a list of 1 to " + Wording.count(MAX_DEVICES) + " devices");
        }
        List<Section> sections =
                listed.stream().map(device -> device.withDefaults(defaults)).toList();
        long cpus = sections.stream().filter(device -> !isCuda(device)).count();
        long cpuShare = (long) ((double) machineMemory() * SHARE_OF_MACHINE / (double) Math.max(1, cpus));
        List<DeviceSettings> devices = new ArrayList<>();
        int gpus = 0;
        for (Section device : sections) {
            device.allowing(Defaults.keysOf("device"));
            // Older models have none.
            MatMulPrecision precision = device.optionalChoice("matmul-precision", MatMulPrecision.class)
                    .orElse(MatMulPrecision.FLOAT32);
            devices.add(isCuda(device) ? readGpu(device, gpus++, precision) : readCpu(device, cpuShare));
        }
        return List.copyOf(devices);
    }

    /** The memory of this machine, or the limit of its container. */
    public static long machineMemory() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }

    public boolean isGpu() {
        return ordinal >= 0;
    }

    private static boolean isCuda(Section device) {
        return device.oneOf("kind", List.of("cpu", "cuda")).equals("cuda");
    }

    private static DeviceSettings readCpu(Section device, long share) {
        // Whoever names a GPU and forgets its kind must not train on the CPU in silence. Older models have no ordinal.
        if (device.has("ordinal") && !device.isAuto("ordinal")) {
            throw device.invalid("ordinal", "auto, unless the device has kind = cuda");
        }
        OptionalLong memory = device.bytesOrAuto("memory");
        return new DeviceSettings(memory.orElse(share), memory.isPresent(), CPU);
    }

    private static DeviceSettings readGpu(Section device, int gpusBefore, MatMulPrecision precision) {
        OptionalLong memory = device.bytesOrAuto("memory");
        int ordinal = device.integerOrAuto("ordinal", 0, MAX_DEVICES - 1).orElse(gpusBefore);
        return new DeviceSettings(memory.orElse(0), memory.isPresent(), ordinal, 0, 0, precision);
    }
}
