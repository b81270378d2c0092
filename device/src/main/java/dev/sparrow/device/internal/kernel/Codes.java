package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The vectors that quantised rows are worked on with. They have at most eight lanes, whose codes fill one long. */
final class Codes {
    static final VectorSpecies<Float> FLOATS = Lanes.COUNT >= 8 ? FloatVector.SPECIES_256 : FloatVector.SPECIES_128;
    static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
    static final int LANES = FLOATS.length();
    static final ByteOrder ORDER = Lanes.ORDER;

    /** Four vectors of codes fill one of bytes. */
    static final int GROUP = 4 * LANES;

    private static final long VECTOR_BYTES = FLOATS.vectorByteSize();
    private static final int VALUES_PER_PART = 1 << 18;
    private static final VectorSpecies<Byte> HALF_BYTES = LANES == 8 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;
    private static final VectorShuffle<Byte> BY_VECTOR =
            VectorShuffle.fromOp(FLOATS.withLanes(byte.class), code -> code % LANES * 4 + code / LANES);

    /** Adding this leaves a float's nearest whole number, ties to even, in its lowest bits. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final int ROUNDER_BITS = Float.floatToRawIntBits(ROUNDER);

    private Codes() {}

    static int rowsPerPart(int dim) {
        return Math.max(1, VALUES_PER_PART / dim);
    }

    /** Call it before a loop: C2 repeats a broadcast that stands inside one. */
    static FloatVector all(float value) {
        return FloatVector.broadcast(FLOATS, value);
    }

    /**
     * Rounds whole groups of values, whose codes all fit their bits, to one vector each. Packing them is a loop of its own,
     * since one chain of all the steps is too long for the CPU to overlap with the next.
     */
    static void round(long floats, int count, float base, float inverse, int[] groups, int at) {
        FloatVector bases = all(base);
        FloatVector inverses = all(inverse);
        FloatVector rounder = all(ROUNDER);
        for (int i = 0; i < count / 4; i += LANES) {
            long group = floats + 4L * i * Float.BYTES;
            IntVector low = rounded(group, bases, inverses, rounder)
                    .add(rounded(group + VECTOR_BYTES, bases, inverses, rounder).lanewise(VectorOperators.LSHL, 8));
            IntVector high = rounded(group + 2 * VECTOR_BYTES, bases, inverses, rounder)
                    .lanewise(VectorOperators.LSHL, 16)
                    .add(rounded(group + 3 * VECTOR_BYTES, bases, inverses, rounder)
                            .lanewise(VectorOperators.LSHL, 24));
            low.add(high).intoArray(groups, at + i);
        }
    }

    static void packBytes(int[] groups, int at, int count, long packed) {
        for (int i = 0; i < count / 4; i += LANES) {
            inOrder(groups, at + i).intoMemorySegment(Memory.ALL, packed + 4L * i, ORDER);
        }
    }

    static void packNibbles(int[] groups, int at, int count, long packed) {
        for (int i = 0; i < count / 4; i += LANES) {
            IntVector fours = inOrder(groups, at + i).reinterpretAsInts();
            fours.or(fours.lanewise(VectorOperators.LSHR, 4))
                    .reinterpretAsShorts()
                    .convertShape(VectorOperators.S2B, HALF_BYTES, 0)
                    .intoMemorySegment(Memory.ALL, packed + 2L * i, ORDER);
        }
    }

    /** The multiplier moves the four codes of an int side by side, into its top byte. With four lanes, a store is four bytes too long. */
    static void packQuarters(int[] groups, int at, int count, long packed) {
        for (int i = 0; i < count / 4; i += LANES) {
            IntVector fours = inOrder(groups, at + i).reinterpretAsInts();
            lowBytes(fours.mul(0x01041040).lanewise(VectorOperators.LSHR, 24))
                    .intoMemorySegment(Memory.ALL, packed + i, ORDER);
        }
    }

    /** The codes of one vector of values, each cut to its bits, side by side. */
    static long clamped(long floats, int index, int bits, float base, float inverse) {
        int top = (1 << bits) - 1;
        IntVector codes = rounded(floats + (long) index * Float.BYTES, all(base), all(inverse), all(ROUNDER))
                .max(ROUNDER_BITS)
                .min(ROUNDER_BITS + top);
        long bytes = lowBytes(codes)
                .reinterpretShape(ByteVector.SPECIES_128, 0)
                .reinterpretAsLongs()
                .lane(0);
        return Long.compress(bytes, top * 0x0101010101010101L);
    }

    /** A byte for each value of a group, in order. */
    private static ByteVector inOrder(int[] groups, int index) {
        return IntVector.fromArray(INTS, groups, index)
                .sub(ROUNDER_BITS + (ROUNDER_BITS << 8))
                .reinterpretAsBytes()
                .rearrange(BY_VECTOR);
    }

    private static IntVector rounded(long floats, FloatVector base, FloatVector inverse, FloatVector rounder) {
        return FloatVector.fromMemorySegment(FLOATS, Memory.ALL, floats, ORDER)
                .sub(base)
                .mul(inverse)
                .add(rounder)
                .reinterpretAsInts();
    }

    private static ByteVector lowBytes(IntVector values) {
        return (ByteVector) values.convertShape(VectorOperators.I2B, ByteVector.SPECIES_64, 0);
    }
}
