package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Buffer;
import java.util.Arrays;

/**
 * The values that change from step to step, such as learning rates. Kernels find them in memory and not in their arguments, so
 * the commands of every step are the same. For one stream.
 */
final class Variables {
    /** That of {@code variables.cu}. */
    private static final int MAX_VARIABLES = 256;

    /** What one operation takes at most. */
    private static final int RATES_WORDS = 3;

    static final int BYTES = MAX_VARIABLES * Long.BYTES;

    private final Buffer memory;
    private final long[] wanted = new long[MAX_VARIABLES];

    /** What the memory holds once the commands so far have run. */
    private final long[] held = new long[MAX_VARIABLES];

    private int count;

    Variables(Buffer memory) {
        this.memory = memory;
    }

    /** Returns the address at which the commands up to the next {@link #take} find the value. */
    long add(long value) {
        wanted[count] = value;
        return memory.address() + (long) count++ * Long.BYTES;
    }

    long add(Rates rates) {
        long address = add(rates.update());
        add(pair(rates.scale(), rates.firstMomentFactor()));
        add(pair(rates.secondMomentFactor(), 0));
        return address;
    }

    boolean isFull() {
        return count + RATES_WORDS > MAX_VARIABLES;
    }

    /** Starts afresh. It launches the kernel that stores the values so far, unless the memory has them. */
    void take(Launch launch) {
        if (!Arrays.equals(wanted, 0, count, held, 0, count)) {
            System.arraycopy(wanted, 0, held, 0, count);
            launch.address(memory).word(count);
            Arrays.stream(wanted, 0, count).forEach(launch::word);
            launch.run(Kernel.SET_VARIABLES, 1);
        }
        count = 0;
    }

    private static long pair(float low, float high) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(low))
                | (long) Float.floatToRawIntBits(high) << Integer.SIZE;
    }
}
