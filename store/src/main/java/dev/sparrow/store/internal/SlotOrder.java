package dev.sparrow.store.internal;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Sorts slots that lie back to back by table and row, with a radix sort. Those of one row keep their order. */
final class SlotOrder {
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private long[] keys;
    private int[] order;
    private long[] spareKeys;
    private int[] spareOrder;

    private SlotOrder(int count) {
        keys = new long[count];
        spareKeys = new long[count];
        order = IntStream.range(0, count).toArray();
        spareOrder = new int[count];
    }

    /** The places of the slots, in order. */
    static int[] of(long slots, int slotBytes, int count) {
        var sort = new SlotOrder(count);
        Arrays.setAll(sort.keys, index -> Slot.row(slots + (long) index * slotBytes));
        sort.byKeys();
        Arrays.setAll(sort.spareOrder, index -> Slot.table(slots + (long) index * slotBytes));
        Arrays.setAll(sort.keys, index -> sort.spareOrder[sort.order[index]]);
        sort.byKeys();
        return sort.order;
    }

    private void byKeys() {
        long differing = 0;
        for (long key : keys) {
            differing |= key ^ keys[0];
        }
        for (int shift = 0; shift < Long.SIZE && differing >>> shift != 0; shift += DIGIT_BITS) {
            byDigit(shift);
        }
    }

    private void byDigit(int shift) {
        int[] starts = new int[DIGITS + 1];
        for (long key : keys) {
            starts[((int) (key >>> shift) & (DIGITS - 1)) + 1]++;
        }
        for (int digit = 0; digit < DIGITS; digit++) {
            starts[digit + 1] += starts[digit];
        }
        long[] sortedKeys = spareKeys;
        int[] sortedOrder = spareOrder;
        for (int index = 0; index < keys.length; index++) {
            int place = starts[(int) (keys[index] >>> shift) & (DIGITS - 1)]++;
            sortedKeys[place] = keys[index];
            sortedOrder[place] = order[index];
        }
        spareKeys = keys;
        spareOrder = order;
        keys = sortedKeys;
        order = sortedOrder;
    }
}
