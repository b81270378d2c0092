package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Vectors half as wide as those of {@link Lanes}, for the part of a row that fills no whole one. With AVX-512, that is all of a row of 8. */
final class NarrowLanes {
    static final VectorSpecies<Float> SPECIES =
            VectorSpecies.of(float.class, VectorShape.forBitSize(Lanes.SPECIES.vectorBitSize() / 2));

    static final int COUNT = SPECIES.length();

    private NarrowLanes() {}

    /** Whether a narrow vector fits behind the whole ones in so many floats. */
    static boolean fitIn(int count) {
        return (count & COUNT) != 0;
    }

    static FloatVector load(long array, long index) {
        return FloatVector.fromMemorySegment(SPECIES, Memory.ALL, array + index * Float.BYTES, Lanes.ORDER);
    }

    static FloatVector all(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    static void store(long array, long index, FloatVector value) {
        value.intoMemorySegment(Memory.ALL, array + index * Float.BYTES, Lanes.ORDER);
    }
}
