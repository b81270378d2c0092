package dev.sparrow.runtime.internal.cost;

import com.sun.management.ThreadMXBean;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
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
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Measures this machine's {@link Speeds} on one core, in a fraction of a second. It counts the time that its thread has
 * run, so other programs on the machine hardly change the result. For one thread.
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
    private static final double RECORDED_LANES = 16;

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
            return new SpeedProbe(memory, file).speeds();
        } catch (IOException e) {
            throw Wording.cannot("write in", FileIo.temporaryFolder(), e);
        }
    }

    /** The kinds take turns, so that a busy moment spoils a few samples of each, and not all of one. */
    private Speeds speeds() {
        boolean compiled = warmUp();
        double[] scalar = new double[SAMPLES];
        double[] vector = new double[SAMPLES];
        double[] random = new double[SAMPLES];
        double[] system = new double[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            scalar[sample] = nanosEach(200_000, this::hash);
            vector[sample] = compiled
                    ? nanosEach(200_000, this::multiply) / SpeedLoops.FLOATS_PER_ROUND
                    : scalar[sample]
                            / Speeds.RECORDED.scalar()
                            * Speeds.RECORDED.vector()
                            * RECORDED_LANES
                            / SpeedLoops.LANES;
            random[sample] = nanosEach(25_000, this::readMemory);
            system[sample] = nanosEach(1000, this::readFile);
        }
        return new Speeds(undisturbed(scalar), undisturbed(vector), undisturbed(random), undisturbed(system));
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

    /** Another thread on the same core can only slow a sample. */
    private static double undisturbed(double[] nanos) {
        Arrays.sort(nanos);
        return nanos[nanos.length / 20];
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
                FileIo.readFully(file, (long) (read % FILE_PAGES) * PAGE_BYTES, record.clear());
            }
        } catch (IOException e) {
            throw Wording.cannot("read in", FileIo.temporaryFolder(), e);
        }
    }
}
