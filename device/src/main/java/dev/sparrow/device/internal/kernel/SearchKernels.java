package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
import java.lang.foreign.Arena;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** The steps of a search for the vectors nearest to a query. For one thread at a time. */
public final class SearchKernels {
    private final int dim;
    private final long sums;

    public SearchKernels(int dim, Arena arena) {
        this.dim = dim;
        sums = arena.allocate((long) Lanes.COUNT * Float.BYTES, 64).address();
    }

    /** With the bits of a matrix product. */
    public float dot(long a, long b) {
        return VectorKernels.dot(a, b, dim);
    }

    /** Several times as quick, but its last bits depend on the processor's lanes. */
    public float quickDot(long a, long b) {
        FloatVector sum = Lanes.load(Lanes.ZEROS, 0);
        long i = 0;
        for (long step = Lanes.opaque(Lanes.COUNT), end = Lanes.whole(dim); i < end; i += step) {
            sum = Lanes.load(a, i).fma(Lanes.load(b, i), sum);
        }
        Lanes.store(sums, 0, sum);
        float total = 0;
        for (int lane = 0; lane < Lanes.COUNT; lane += 4) {
            total += (Memory.floatAt(sums, lane) + Memory.floatAt(sums, lane + 1))
                    + (Memory.floatAt(sums, lane + 2) + Memory.floatAt(sums, lane + 3));
        }
        for (; i < dim; i++) {
            total = Math.fma(Memory.floatAt(a, i), Memory.floatAt(b, i), total);
        }
        return total;
    }

    /** The first score from this place on that is above the bar, or else the end. */
    public static int nextAbove(long scores, int from, int end, float bar) {
        FloatVector bars = Lanes.all(bar);
        int at = from;
        while (at + Lanes.COUNT <= end
                && !Lanes.load(scores, at).compare(VectorOperators.GT, bars).anyTrue()) {
            at += Lanes.COUNT;
        }
        while (at < end && !(Memory.floatAt(scores, at) > bar)) {
            at++;
        }
        return at;
    }
}
