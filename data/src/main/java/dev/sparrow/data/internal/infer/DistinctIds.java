package dev.sparrow.data.internal.infer;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Counts distinct hashes in fixed memory: exactly while they are few, and then with a sketch. Their order changes nothing. */
final class DistinctIds {
    private static final int FIRST_SLOTS = 8;

    private final int precision;

    /** An open-addressed set, in which 0 marks a free slot. It takes at most twice the room of the sketch. */
    private long[] slots = new long[FIRST_SLOTS];

    private int size;
    private @Nullable UltraLogLog sketch;

    /** The sketch takes 2 to the power of {@code precision} bytes. At 14, its error is about 0.6%. */
    DistinctIds(int precision) {
        this.precision = precision;
    }

    void add(long hash) {
        if (sketch != null) {
            sketch.add(hash);
        } else if (put(hash) && 2 * ++size > slots.length) {
            grow();
        }
    }

    void addAll(DistinctIds other) {
        if (other.sketch == null) {
            Arrays.stream(other.slots).filter(hash -> hash != 0).forEach(this::add);
        } else {
            toSketch().add(other.sketch);
        }
    }

    DistinctIds copy() {
        var copy = new DistinctIds(precision);
        copy.addAll(this);
        return copy;
    }

    long count() {
        return sketch == null ? size : Math.round(sketch.getDistinctCountEstimate());
    }

    /** Returns whether the hash is new. */
    private boolean put(long hash) {
        int mask = slots.length - 1;
        int slot = (int) hash & mask;
        while (slots[slot] != hash && slots[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        boolean isNew = slots[slot] != hash;
        slots[slot] = hash;
        return isNew;
    }

    private void grow() {
        if (slots.length >= 1 << (precision - 2)) {
            toSketch();
            return;
        }
        long[] old = slots;
        slots = new long[2 * old.length];
        for (long hash : old) {
            put(hash);
        }
    }

    private UltraLogLog toSketch() {
        if (sketch == null) {
            sketch = UltraLogLog.create(precision);
            Arrays.stream(slots).filter(hash -> hash != 0).forEach(sketch::add);
            slots = new long[0];
        }
        return sketch;
    }
}
