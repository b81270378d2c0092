package dev.sparrow.runtime.internal.cost;

import com.sun.management.ThreadMXBean;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.kernel.SpeedLoops;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.planner.internal.Speeds;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Measures this machine's {@link Speeds} in a fraction of a second. All cores work at once, as they do in training, since two of them
 * may be one core's hardware threads. It counts the time that each thread has run, so other programs hardly change the result.
 */
public final class SpeedProbe {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final long MEMORY_BYTES = 128 << 20;
    private static final int PAGE_BYTES = 4096;
    private static final int FILE_PAGES = 256;
    private static final int SAMPLES = 120;

    /** A JVM that has no C2 never compiles the vector loop. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** The floats that the recorded machine multiplies at once. */
    private static final double RECORDED_LANES = 8;

    private final int[] counts = new int[1 << 12];
    private final ByteBuffer record = ByteBuffer.allocateDirect(64);
    private final Buffer memory;
    private final FileChannel file;
    private int seen;

    private SpeedProbe(Buffer memory, FileChannel file) {
        this.memory = memory;
        this.file = file;
    }

    public static Speeds measure() {
        try (var allocator = new HostAllocator(MEMORY_BYTES);
                FileChannel file = FileIo.anonymous()) {
            Buffer memory = allocator.allocate(MEMORY_BYTES);
            // Pages that were never written are all one page.
            Memory.clear(memory.address(), MEMORY_BYTES);
            FileIo.writeFully(file, ByteBuffer.allocate(FILE_PAGES * PAGE_BYTES));
            boolean compiled = new SpeedProbe(memory, file).warmUp();
            List<Speeds> samples = new ArrayList<>();
            List<Background<List<Speeds>>> cores = IntStream.range(
                            0, Runtime.getRuntime().availableProcessors())
                    .mapToObj(core -> new Background<>(
                            "sparrow-probe", () -> new SpeedProbe(memory, file).samples(core, compiled)))
                    .toList();
            try {
                cores.forEach(core -> samples.addAll(core.await()));
            } finally {
                cores.forEach(Background::close);
            }
            return new Speeds(
                    typical(samples, Speeds::scalar),
                    typical(samples, Speeds::vector),
                    typical(samples, Speeds::memory),
                    typical(samples, Speeds::system));
        } catch (IOException e) {
            throw Wording.cannot("write in", FileIo.temporaryFolder(), e);
        }
    }

    /** The kinds take turns, so that a busy moment spoils a few samples of each, and not all of one. */
    private List<Speeds> samples(int core, boolean compiled) {
        seen = (int) Hashes.at(0, core);
        List<Speeds> samples = new ArrayList<>();
        while (samples.size() < SAMPLES) {
            double scalar = nanosEach(200_000, this::hash);
            double vector = compiled
                    ? nanosEach(200_000, this::multiply) / SpeedLoops.FLOATS_PER_ROUND
                    : scalar / Speeds.RECORDED.scalar() * Speeds.RECORDED.vector() * RECORDED_LANES / SpeedLoops.LANES;
            samples.add(
                    new Speeds(scalar, vector, nanosEach(25_000, this::readMemory), nanosEach(1000, this::readFile)));
        }
        return samples;
    }

    /** Returns whether the vector loop has been compiled, which takes the longest. */
    private boolean warmUp() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (int round = 0; System.nanoTime() < deadline; round++) {
            hash(1000);
            readMemory(200);
            readFile(10);
            long allocated = THREADS.getCurrentThreadAllocatedBytes();
            multiply(20);
            if (round > 1000 && THREADS.getCurrentThreadAllocatedBytes() == allocated) {
                return true;
            }
        }
        return false;
    }

    private static double nanosEach(int units, IntConsumer work) {
        long wallStart = System.nanoTime();
        long start = THREADS.getCurrentThreadCpuTime();
        work.accept(units);
        long spent = THREADS.getCurrentThreadCpuTime() - start;
        // Some systems count a thread's time only in ticks, or not at all.
        return (double) (spent > 0 ? spent : System.nanoTime() - wallStart) / units;
    }

    /** The mean, since training meets the slow moments too, but without the slowest tenth. */
    private static double typical(List<Speeds> samples, ToDoubleFunction<Speeds> kind) {
        return samples.stream()
                .mapToDouble(kind)
                .sorted()
                .limit(samples.size() * 9L / 10)
                .average()
                .orElseThrow();
    }

    private void hash(int keys) {
        seen += SpeedLoops.hashAndCount(counts, keys);
    }

    private void multiply(int rounds) {
        seen += (int) SpeedLoops.multiplyAndAdd(rounds);
    }

    private void readMemory(int reads) {
        seen += 1 + SpeedLoops.readAtRandom(memory, seen, reads);
    }

    private void readFile(int reads) {
        try {
            for (int read = 0; read < reads; read++) {
                FileIo.readFully(file, (long) Math.floorMod(seen + read, FILE_PAGES) * PAGE_BYTES, record.clear());
            }
        } catch (IOException e) {
            throw Wording.cannot("read in", FileIo.temporaryFolder(), e);
        }
    }
}
