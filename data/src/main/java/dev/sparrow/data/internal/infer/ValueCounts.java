package dev.sparrow.data.internal.infer;

import java.util.Arrays;

/** How often each value of a column comes in each group of rows. It gives up once there are too many values. */
final class ValueCounts {
    private static final long SPREAD = 0x9e3779b97f4a7c15L;
    private static final int FIRST_SLOTS = 8;

    /** A slot holds a token and its count in each group. */
    private static final int SLOT_LONGS = 3;

    private final int mostValues;
    private long[] slots = emptySlots(FIRST_SLOTS);
    private int mask = FIRST_SLOTS - 1;
    private int size;

    ValueCounts(int mostValues) {
        this.mostValues = mostValues;
    }

    /** Whether it has every value. Only then may it be added to or asked. */
    boolean isComplete() {
        return size <= mostValues;
    }

    /** The token is not that of a missing cell. */
    void add(long token, int group) {
        int at = find(token);
        slots[at + 1 + group]++;
        if (slots[at] != token) {
            slots[at] = token;
            size++;
            if (!isComplete()) {
                slots = new long[0];
            } else if (2 * size > mask + 1) {
                grow();
            }
        }
    }

    long count(long token, int group) {
        return slots[find(token) + 1 + group];
    }

    /** The values that are numbers, ascending. */
    double[] numbers() {
        double[] numbers = new double[size];
        int count = 0;
        for (int at = 0; at < slots.length; at += SLOT_LONGS) {
            if (!Double.isNaN(Tokens.number(slots[at]))) {
                numbers[count++] = Tokens.number(slots[at]);
            }
        }
        Arrays.sort(numbers, 0, count);
        return Arrays.copyOf(numbers, count);
    }

    private int find(long token) {
        int slot = (int) (((token ^ (token >>> 32)) * SPREAD) >>> 48) & mask;
        while (slots[slot * SLOT_LONGS] != token && slots[slot * SLOT_LONGS] != Tokens.MISSING) {
            slot = (slot + 1) & mask;
        }
        return slot * SLOT_LONGS;
    }

    private void grow() {
        long[] old = slots;
        mask = 2 * mask + 1;
        slots = emptySlots(mask + 1);
        for (int at = 0; at < old.length; at += SLOT_LONGS) {
            if (old[at] != Tokens.MISSING) {
                System.arraycopy(old, at, slots, find(old[at]), SLOT_LONGS);
            }
        }
    }

    private static long[] emptySlots(int count) {
        long[] slots = new long[count * SLOT_LONGS];
        for (int at = 0; at < slots.length; at += SLOT_LONGS) {
            slots[at] = Tokens.MISSING;
        }
        return slots;
    }
}
