package dev.sparrow.store.internal;

import dev.sparrow.device.internal.memory.Memory;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/** When records expire. Tables fall into classes: 0 for all whose records stay, and one for each stamped table. */
final class Lifetimes {
    private int[] classOfTable = {};
    private int[] offsets = {0};
    private AtomicIntegerArray horizons = new AtomicIntegerArray(new int[] {Integer.MIN_VALUE});

    void stamp(int table, int offset) {
        if (classOf(table) != 0) {
            throw new IllegalStateException("Table " + table + " has a stamp already.");
        }
        int added = classes();
        int[] more = Arrays.copyOf(horizons(), added + 1);
        classOfTable = Arrays.copyOf(classOfTable, Math.max(classOfTable.length, table + 1));
        classOfTable[table] = added;
        offsets = Arrays.copyOf(offsets, added + 1);
        offsets[added] = offset;
        more[added] = Integer.MIN_VALUE;
        horizons = new AtomicIntegerArray(more);
    }

    void expire(int table, int horizon) {
        if (classOf(table) == 0) {
            throw new IllegalStateException("Table " + table + " has no stamp.");
        }
        horizons.accumulateAndGet(classOf(table), horizon, Math::max);
    }

    int classes() {
        return offsets.length;
    }

    int classOf(int table) {
        return table < classOfTable.length ? classOfTable[table] : 0;
    }

    /** Those of this moment, by class. */
    int[] horizons() {
        return IntStream.range(0, classes()).map(horizons::get).toArray();
    }

    /** The stamp of the record in a slot. One that stays has a number that is below no horizon. */
    int stampOf(long slot) {
        int own = classOf(Slot.table(slot));
        return own == 0 ? Integer.MAX_VALUE : Memory.intAt(Slot.record(slot) + offsets[own], 0);
    }

    boolean hasExpired(long slot) {
        return stampOf(slot) < horizons.get(classOf(Slot.table(slot)));
    }

    boolean hasExpired(long slot, List<Integer> earlierHorizons) {
        return stampOf(slot) < earlierHorizons.get(classOf(Slot.table(slot)));
    }
}
