package dev.sparrow.cli.internal;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.sun.management.HotSpotDiagnosticMXBean;
import dev.sparrow.actors.internal.security.ClusterSecret;
import dev.sparrow.actors.internal.transport.SharedMemory;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Devices;
import dev.sparrow.device.internal.kernel.Kernels;
import dev.sparrow.runtime.internal.process.JvmOptions;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "doctor", description = "Check this machine, and say how to mend what is wrong.")
final class DoctorCommand implements Callable<Integer> {
    private record Result(boolean ok, int vectorBits, List<Finding> checks) {}

    private static final long LITTLE_DISK = 256 << 20;

    /** What was found, and the remedy if it is a problem. */
    private record Finding(@JsonProperty("name") String topic, String found, Optional<String> remedy) {
        static Finding of(String topic, String found, boolean fine, String remedy) {
            return new Finding(topic, found, fine ? Optional.empty() : Optional.of(remedy));
        }

        static Finding fine(String topic, String found) {
            return new Finding(topic, found, Optional.empty());
        }
    }

    @Mixin
    SettingOptions settings;

    @Mixin
    Output output;

    @Override
    public Integer call() {
        List<String> missing = JvmOptions.missing();
        int vectorBits = missing.isEmpty() ? Kernels.vectorBits() : 0;
        List<Finding> findings = List.of(
                Finding.of(
                        "JDK",
                        Runtime.version() + " in " + System.getProperty("java.home"),
                        missing.isEmpty(),
                        "Start the JVM with " + String.join(" ", missing)),
                Finding.of(
                        "CPU",
                        Wording.count(Runtime.getRuntime().availableProcessors(), "core") + ", " + vectorBits
                                + "-bit vectors",
                        hasFusedMultiplyAdd(),
                        "The CPU has no fused multiply-add, so training will be very slow. Use a machine, or a virtual CPU model, with AVX2 or ARM64."),
                Finding.fine(
                        "memory",
                        Wording.bytes((double) DeviceSettings.machineMemory()) + ", of which a device takes up to "
                                + Wording.bytes((double) Overrides.NONE
                                        .settings()
                                        .devices()
                                        .getFirst()
                                        .memory())),
                gpus(settings.overrides().settings().devices()),
                room("disk", Path.of("").toAbsolutePath(), LITTLE_DISK, "Make room, or give --out a folder elsewhere."),
                room("temporary", FileIo.temporaryFolder(), LITTLE_DISK, "Make room, or point TMPDIR elsewhere."),
                room(
                        "shared",
                        SharedMemory.root(),
                        SharedMemory.BYTES_NEEDED,
                        "Make room in shared memory. With Docker, raise --shm-size."),
                secret());
        boolean healthy = findings.stream().allMatch(finding -> finding.remedy().isEmpty());
        List<String> lines = new ArrayList<>();
        for (Finding finding : findings) {
            lines.add(Output.field(finding.topic(), finding.found()));
            finding.remedy().ifPresent(remedy -> lines.add(Output.field("", "PROBLEM: " + remedy)));
        }
        lines.add(healthy ? "All is well." : "Mend the problems above.");
        output.result(new Result(healthy, vectorBits, findings), lines);
        return healthy ? 0 : Main.FAILED;
    }

    private static Finding secret() {
        try {
            String place = ClusterSecret.find(System.getenv())
                    .map(secret -> "a cluster's is in " + secret.source())
                    .orElse("none yet; a cluster makes one in " + ClusterSecret.fileOf(System.getenv()));
            return Finding.fine("secret", place + ". " + ClusterSecret.howToShare());
        } catch (BadInputException e) {
            return new Finding("secret", "that of a cluster cannot be used", Optional.ofNullable(e.getMessage()));
        }
    }

    /** Having no GPU is a problem only for settings that ask for one. Those are opened as a run would open them. */
    private static Finding gpus(List<DeviceSettings> devices) {
        boolean wanted = devices.stream().anyMatch(DeviceSettings::isGpu);
        try {
            String found = String.join("; ", Devices.gpus().describe());
            for (DeviceSettings settings : Devices.sized(devices)) {
                if (settings.isGpu()) {
                    tryOut(settings);
                }
            }
            return Finding.fine("GPU", found);
        } catch (BadInputException e) {
            String reason = String.valueOf(e.getMessage());
            return wanted
                    ? new Finding("GPU", "the cuda devices of these settings cannot be used", Optional.of(reason))
                    : Finding.fine("GPU", "none that a cuda device could use. " + reason);
        }
    }

    private static void tryOut(DeviceSettings settings) {
        try (Device device = Devices.open(settings, 1)) {
            device.newStream(Device.Priority.COMPUTE);
            if (settings.chosen()) {
                device.allocate(settings.memory());
            }
        }
    }

    private static boolean hasFusedMultiplyAdd() {
        var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return Boolean.parseBoolean(jvm.getVMOption("UseFMA").getValue());
    }

    private static Finding room(String topic, Path folder, long needed, String remedy) {
        try {
            long free = Files.getFileStore(folder).getUsableSpace();
            boolean writable = Files.isWritable(folder);
            return Finding.of(
                    topic,
                    Wording.bytes((double) free) + " free in " + folder + (writable ? "" : ", which is not writable"),
                    writable && free >= needed,
                    remedy);
        } catch (IOException e) {
            return Finding.of(
                    topic, String.valueOf(Wording.cannot("use", folder, e).getMessage()), false, remedy);
        }
    }
}
