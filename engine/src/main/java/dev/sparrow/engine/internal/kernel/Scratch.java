package dev.sparrow.engine.internal.kernel;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.engine.internal.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import org.jspecify.annotations.Nullable;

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

    private @Nullable LeftBlock leftBlock;

    LeftBlock leftBlock() {
        if (leftBlock == null) {
            leftBlock = new LeftBlock();
        }
        return leftBlock;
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
        Memory.setInt(row(), 0, value);
    }

    /** The address of room for one table row and one more vector. */
    long row() {
        return row.address();
    }
}
