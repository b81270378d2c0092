package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/** Loops that show how quick a core is at the kernels' kinds of work. Each returns a value, so that the JIT keeps it. */
public final class SpeedLoops {
    public static final int LANES = Lanes.COUNT;

    /** The multiply-adds of floats in a round of {@link #multiplyAndAdd}. */
    public static final int FLOATS_PER_ROUND = 8 * LANES;

    private SpeedLoops() {}

    /** Counts so many keys in a table whose length is a power of two. */
    public static int hashAndCount(int[] table, int keys) {
        int seen = 0;
        for (int key = 0; key < keys; key++) {
            seen += table[(int) Hashes.at(table.length, key) & (table.length - 1)]++;
        }
        return seen;
    }

    /** Has enough independent chains to fill two pipes whose latency is four cycles. Once compiled, it allocates nothing. */
    public static float multiplyAndAdd(int rounds) {
        FloatVector a = Lanes.load(Lanes.ZEROS, 0);
        FloatVector b = Lanes.load(Lanes.ZEROS, Lanes.COUNT);
        FloatVector c = Lanes.load(Lanes.ZEROS, 2L * Lanes.COUNT);
        FloatVector d = Lanes.load(Lanes.ZEROS, 3L * Lanes.COUNT);
        FloatVector e = Lanes.load(Lanes.ZEROS, 4L * Lanes.COUNT);
        FloatVector f = Lanes.load(Lanes.ZEROS, 5L * Lanes.COUNT);
        FloatVector g = Lanes.load(Lanes.ZEROS, 6L * Lanes.COUNT);
        FloatVector h = Lanes.load(Lanes.ZEROS, 7L * Lanes.COUNT);
        FloatVector half = FloatVector.broadcast(Lanes.SPECIES, 0.5f);
        for (int round = 0; round < rounds; round++) {
            a = half.fma(half, a);
            b = half.fma(half, b);
            c = half.fma(half, c);
            d = half.fma(half, d);
            e = half.fma(half, e);
            f = half.fma(half, f);
            g = half.fma(half, g);
            h = half.fma(half, h);
        }
        return a.fma(b, c).fma(d, e).fma(f, g).add(h).lane(0);
    }

    /** Reads so many random ints of a buffer whose length is a power of two. Another seed reads others. */
    public static int readAtRandom(Buffer memory, long seed, int reads) {
        long address = memory.address();
        long mask = memory.bytes() / Integer.BYTES - 1;
        int seen = 0;
        for (int read = 0; read < reads; read++) {
            seen |= Memory.intAt(address, Hashes.at(seed, read) & mask);
        }
        return seen;
    }
}
