package dev.sparrow.engine.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Host memory by raw address, as a GPU kernel would see it. Nothing is checked: sizes are checked where work is
 * described, and a device frees its buffers only after its streams have stopped.
 */
public final class Memory {
    /** One constant segment for everything, so that the JIT folds away its base, scope and size. */
    @SuppressWarnings("restricted")
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private Memory() {}

    public static int intAt(long array, long index) {
        return ALL.get(JAVA_INT_UNALIGNED, array + index * Integer.BYTES);
    }

    public static void setInt(long array, long index, int value) {
        ALL.set(JAVA_INT_UNALIGNED, array + index * Integer.BYTES, value);
    }

    public static long longAt(long array, long index) {
        return ALL.get(JAVA_LONG_UNALIGNED, array + index * Long.BYTES);
    }

    public static void setLong(long array, long index, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, array + index * Long.BYTES, value);
    }

    public static float floatAt(long array, long index) {
        return ALL.get(JAVA_FLOAT_UNALIGNED, array + index * Float.BYTES);
    }

    public static void setFloat(long array, long index, float value) {
        ALL.set(JAVA_FLOAT_UNALIGNED, array + index * Float.BYTES, value);
    }

    public static void copy(long from, long to, long bytes) {
        MemorySegment.copy(ALL, from, ALL, to, bytes);
    }

    public static void clear(long address, long bytes) {
        ALL.asSlice(address, bytes).fill((byte) 0);
    }
}
