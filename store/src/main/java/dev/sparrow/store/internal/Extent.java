package dev.sparrow.store.internal;

import java.util.Arrays;

/** A stretch of a log that gives its space back as a whole. It knows at most how many of its records are still needed. */
final class Extent {
    private final long firstSlot;
    private final int place;

    /** Both by the classes of {@link Lifetimes}. */
    private final int[] current;

    private final int[] newestStamps;

    /** {@code place} counts extents from the start of the file. */
    Extent(long firstSlot, int place, int classes) {
        this.firstSlot = firstSlot;
        this.place = place;
        current = new int[classes];
        newestStamps = new int[classes];
        Arrays.fill(newestStamps, Integer.MIN_VALUE);
    }

    long firstSlot() {
        return firstSlot;
    }

    int place() {
        return place;
    }

    void added(int lifetime, int stamp) {
        current[lifetime]++;
        newestStamps[lifetime] = Math.max(newestStamps[lifetime], stamp);
    }

    void superseded(int lifetime) {
        current[lifetime]--;
    }

    int needed(int[] horizons) {
        int needed = 0;
        for (int lifetime = 0; lifetime < current.length; lifetime++) {
            needed += newestStamps[lifetime] < horizons[lifetime] ? 0 : current[lifetime];
        }
        return needed;
    }
}
