package dev.sparrow.bench.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.device.internal.cpu.CpuDevice;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which shares of a step's CPU time only one thread can spend, in the second half of a run. */
final class SerialShare implements TrainingListener {
    /**
     * @param streams what the device's streams cannot share out. It adds to every step, however many cores there are
     * @param threads that of each thread that is no worker. They run beside each other, so the largest bounds the rate
     */
    record Result(double streams, Map<String, Double> threads, double cpuSecondsPerStep) {}

    private record Reading(long steps, long serialNanos, Map<String, Long> cpuNanos) {}

    private @Nullable CpuDevice device;
    private long steps;
    private @Nullable Reading first;
    private @Nullable Reading last;

    /** The model goes beside the settings. */
    static Result measure(Path log, Path settings) {
        var shares = new SerialShare();
        new TrainingRun(
                        Overrides.NONE.withFile(settings),
                        RunFiles.of(log),
                        Optional.empty(),
                        false,
                        Optional.empty(),
                        shares,
                        () -> false,
                        new Instruments(opened -> shares.device = (CpuDevice) opened, UnaryOperator.identity()))
                .run(settings.resolveSibling("model"));
        return between(requireNonNull(shares.first), requireNonNull(shares.last));
    }

    @Override
    public void progress(long examplesDone, long examplesInAll, double loss) {
        steps++;
        if (first == null && 2 * examplesDone >= examplesInAll) {
            first = read();
        } else if (examplesDone == examplesInAll) {
            last = read();
        }
    }

    private Reading read() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return new Reading(
                steps,
                requireNonNull(device).serialNanos(),
                Thread.getAllStackTraces().keySet().stream()
                        .collect(Collectors.toMap(
                                Thread::getName, thread -> threads.getThreadCpuTime(thread.threadId()), Long::sum)));
    }

    private static Result between(Reading from, Reading to) {
        Map<String, Long> spent = new TreeMap<>(to.cpuNanos());
        spent.replaceAll((name, nanos) -> nanos - from.cpuNanos().getOrDefault(name, 0L));
        double total =
                (double) spent.values().stream().mapToLong(Long::longValue).sum();
        Map<String, Double> others = new TreeMap<>();
        spent.forEach((name, nanos) -> {
            if (!name.startsWith("sparrow-worker") && nanos > total / 1000) {
                others.put(name, nanos / total);
            }
        });
        return new Result(
                (double) (to.serialNanos() - from.serialNanos()) / total,
                others,
                total / 1e9 / (double) (to.steps() - from.steps()));
    }
}
