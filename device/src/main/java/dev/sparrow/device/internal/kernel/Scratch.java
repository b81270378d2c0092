package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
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
        FACTORS,
        LINE
    }

    private final Arena arena;

    private final EnumMap<Use, MemorySegment> areas = new EnumMap<>(Use.class);
    private @Nullable SparseRows sparseRows;

    @SuppressWarnings("unused")
    private int kept;

    /** An automatic arena would count against the JVM's limit on direct memory, which a service may have set low. */
    public Scratch(Arena arena) {
        this.arena = arena;
    }

    SparseRows sparseRows() {
        if (sparseRows == null) {
            sparseRows = new SparseRows(arena);
        }
        return sparseRows;
    }

    /** Aligned room for at least so many floats, holding whatever its last user left. */
    long address(Use use, long floats) {
        MemorySegment area = areas.get(use);
        if (area == null || area.byteSize() < floats * Float.BYTES) {
            // The arena keeps what was outgrown. With doubling, that is less than what is in use.
            area = arena.allocate(Math.max(floats * Float.BYTES, area == null ? 0 : 2 * area.byteSize()), 64);
            areas.put(use, area);
        }
        return area.address();
    }

    long cleared(Use use, long floats) {
        long address = address(use, floats);
        Memory.clear(address, floats * Float.BYTES);
        return address;
    }

    /** Stores a value that nobody needs, so that the JIT keeps the loads that made it. */
    void keep(int value) {
        kept = value;
    }
}
