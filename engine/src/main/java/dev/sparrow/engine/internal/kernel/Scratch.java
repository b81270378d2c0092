package dev.sparrow.engine.internal.kernel;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.EnumMap;
import org.jspecify.annotations.Nullable;

/** Working memory for one user at a time. It grows to the largest request and then allocates nothing more. */
public final class Scratch {
    enum Use {
        LEFT,
        RIGHT,
        PANEL,
        PRODUCT,
        LINE
    }

    private final EnumMap<Use, float[]> arrays = new EnumMap<>(Use.class);

    private final MemorySegment[] areas =
            Collections.nCopies(Use.values().length, MemorySegment.NULL).toArray(MemorySegment[]::new);
    private @Nullable SparseRows sparseRows;

    @SuppressWarnings("unused")
    private int kept;

    SparseRows sparseRows() {
        if (sparseRows == null) {
            sparseRows = new SparseRows();
        }
        return sparseRows;
    }

    /** Aligned room for at least so many floats, holding whatever its last user left. */
    long address(Use use, long floats) {
        if (areas[use.ordinal()].byteSize() < floats * Float.BYTES) {
            areas[use.ordinal()] = Arena.ofAuto().allocate(floats * Float.BYTES, 64);
        }
        return areas[use.ordinal()].address();
    }

    /** An array of at least this length, holding whatever its last user left. */
    float[] floats(Use use, int length) {
        float[] array = arrays.get(use);
        if (array == null || array.length < length) {
            array = new float[length];
            arrays.put(use, array);
        }
        return array;
    }

    /** Stores a value that nobody needs, so that the JIT keeps the loads that made it. */
    void keep(int value) {
        kept = value;
    }
}
