package dev.sparrow.engine.internal.kernel;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import org.jspecify.annotations.Nullable;

/** Working memory for one user at a time. It grows to the largest request and then allocates nothing more. */
public final class Scratch {
    enum Use {
        LEFT,
        RIGHT,
        PANEL,
        PRODUCT,
        RECENT,
        LINE
    }

    private final EnumMap<Use, float[]> arrays = new EnumMap<>(Use.class);

    private final EnumMap<Use, MemorySegment> areas = new EnumMap<>(Use.class);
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
        MemorySegment area = areas.get(use);
        if (area == null || area.byteSize() < floats * Float.BYTES) {
            area = Arena.ofAuto().allocate(floats * Float.BYTES, 64);
            areas.put(use, area);
        }
        return area.address();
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
