package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The CPU's widest float vector, and moves between it and memory.
 *
 * <p>C2 stops inlining after about thirty vector operations in one compiled method. Each vector that then passes through
 * this class is put on the heap. So a kernel whose caller has vector operations too stands in a method of over 325 bytes, which C2
 * compiles on its own. A test holds those methods to that length.
 */
final class Lanes {
    /** Tests ask for AVX-512's width on a CPU that lacks it, where the JDK emulates it. */
    static final VectorSpecies<Float> SPECIES =
            Boolean.getBoolean("sparrow-test.512-bit") ? FloatVector.SPECIES_512 : FloatVector.SPECIES_PREFERRED;

    static final VectorSpecies<Integer> INTS = SPECIES.withLanes(int.class);

    /** As many shorts as there are floats. */
    static final VectorSpecies<Short> SHORTS =
            VectorSpecies.of(short.class, VectorShape.forBitSize(SPECIES.vectorBitSize() / 2));

    static final ByteOrder ORDER = ByteOrder.nativeOrder();
    static final int COUNT = SPECIES.length();

    /** The address of eight vectors of zeros, for sums to start from. */
    static final long ZEROS =
            Arena.global().allocate(8L * COUNT * Float.BYTES, 64).address();

    static final long ONE =
            Arena.global().allocateFrom(ValueLayout.JAVA_FLOAT, 1f).address();

    /** What decays heads for the subnormals, which are slow. Below this it becomes zero. */
    static final float NEGLIGIBLE = 1e-30f;

    /** Never changes, which the JIT cannot know. */
    private static final long[] NOTHING = {0};

    private Lanes() {}

    /** Hides a loop's step from the JIT, which then neither unrolls that loop nor gives it a prologue and an epilogue. */
    static long opaque(long step) {
        return step + NOTHING[0];
    }

    static FloatVector load(long array, long index) {
        return FloatVector.fromMemorySegment(SPECIES, Memory.ALL, array + index * Float.BYTES, ORDER);
    }

    static void store(long array, long index, FloatVector value) {
        value.intoMemorySegment(Memory.ALL, array + index * Float.BYTES, ORDER);
    }

    static FloatVector load(float[] array, int index) {
        return FloatVector.fromArray(SPECIES, array, index);
    }

    /** By way of an int, which C2 spreads as it loads it. A float takes a second instruction, on a port that multiplies. */
    static FloatVector allFrom(long address) {
        return IntVector.broadcast(INTS, Memory.intAt(address, 0)).reinterpretAsFloats();
    }

    static FloatVector all(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    /** The largest multiple of the vector length in {@code count}. */
    static int whole(int count) {
        return count & -COUNT;
    }

    static void copy(long from, long to, int count) {
        int i = 0;
        for (; i < whole(count); i += COUNT) {
            store(to, i, load(from, i));
        }
        for (; i < count; i++) {
            Memory.setInt(to, i, Memory.intAt(from, i));
        }
    }

    static void clear(long values, int count) {
        Memory.clear(values, (long) count * Float.BYTES);
    }

    static void addTo(long from, long to, int count) {
        int i = 0;
        for (; i < whole(count); i += COUNT) {
            store(to, i, load(to, i).add(load(from, i)));
        }
        for (; i < count; i++) {
            Memory.setFloat(to, i, Memory.floatAt(to, i) + Memory.floatAt(from, i));
        }
    }

    static void scale(long values, float factor, int count) {
        int i = 0;
        for (; i < whole(count); i += COUNT) {
            store(values, i, load(values, i).mul(factor));
        }
        for (; i < count; i++) {
            Memory.setFloat(values, i, Memory.floatAt(values, i) * factor);
        }
    }
}
