package dev.sparrow.engine.internal.kernel;

import dev.sparrow.config.internal.TableSpec;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;

/** Working memory for one user at a time. It grows to the largest request and then allocates nothing more. */
public final class Scratch {
    enum Use {
        LEFT,
        RIGHT,
        PRODUCT,
        LINE
    }

    private final EnumMap<Use, float[]> arrays = new EnumMap<>(Use.class);
    private final MemorySegment row =
            Arena.ofAuto().allocate((long) (TableSpec.MAX_DIM + Lanes.COUNT) * Float.BYTES, 64);

    /** An array of at least this length, holding whatever its last user left. */
    float[] floats(Use use, int length) {
        float[] array = arrays.get(use);
        if (array == null || array.length < length) {
            array = new float[length];
            arrays.put(use, array);
        }
        return array;
    }

    /** The address of room for one table row and one more vector. */
    long row() {
        return row.address();
    }
}
