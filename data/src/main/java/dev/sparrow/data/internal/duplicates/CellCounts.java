package dev.sparrow.data.internal.duplicates;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Counts rows by their key, in a hash table whose size follows the number of cells. For one thread. */
final class CellCounts {
    private long[] features = new long[64];

    /** Two for each slot: the negatives, then the positives. A slot with neither is free. */
    private long[] counts = new long[2 * features.length];

    private int cells;

    void add(long key) {
        int slot = slotOf(key);
        if (isFree(slot)) {
            features[slot] = RowKeys.features(key);
            cells++;
        }
        counts[indexOf(slot, key)]++;
        if (2 * cells > features.length) {
            grow();
        }
    }

    Cell cellOf(long key) {
        return cellAt(slotOf(key));
    }

    /** Adds, for each shape of cell, how many there are. */
    void tally(Map<Cell, Long> shapes) {
        for (int slot = 0; slot < features.length; slot++) {
            if (!isFree(slot)) {
                shapes.merge(cellAt(slot), 1L, Long::sum);
            }
        }
    }

    Multiplicities multiplicities() {
        Map<Cell, Long> shapes = new HashMap<>();
        tally(shapes);
        return new Multiplicities(shapes);
    }

    /** Turns the counts into quotas for {@link #take}. Nothing is added after this. */
    void limit(UnaryOperator<Cell> quota) {
        for (int slot = 0; slot < features.length; slot++) {
            if (!isFree(slot)) {
                Cell kept = quota.apply(cellAt(slot));
                // One more than the quota, so that a slot that is used up does not look free.
                counts[2 * slot] = kept.negatives() + 1;
                counts[2 * slot + 1] = kept.positives() + 1;
            }
        }
    }

    /** Whether the quota of this row's cell and label has room for it. */
    boolean take(long key) {
        int index = indexOf(slotOf(key), key);
        if (counts[index] <= 1) {
            return false;
        }
        counts[index]--;
        return true;
    }

    private Cell cellAt(int slot) {
        return new Cell(counts[2 * slot + 1], counts[2 * slot]);
    }

    private boolean isFree(int slot) {
        return (counts[2 * slot] | counts[2 * slot + 1]) == 0;
    }

    private static int indexOf(int slot, long key) {
        return 2 * slot + (RowKeys.isPositive(key) ? 1 : 0);
    }

    private int slotOf(long key) {
        int slot = (int) (key >>> 1) & (features.length - 1);
        while (!isFree(slot) && features[slot] != RowKeys.features(key)) {
            slot = (slot + 1) & (features.length - 1);
        }
        return slot;
    }

    private void grow() {
        long[] oldFeatures = features;
        long[] oldCounts = counts;
        features = new long[2 * oldFeatures.length];
        counts = new long[2 * oldCounts.length];
        for (int old = 0; old < oldFeatures.length; old++) {
            if ((oldCounts[2 * old] | oldCounts[2 * old + 1]) != 0) {
                int slot = slotOf(oldFeatures[old]);
                features[slot] = oldFeatures[old];
                System.arraycopy(oldCounts, 2 * old, counts, 2 * slot, 2);
            }
        }
    }
}
