package dev.sparrow.model.internal.linear;

import dev.sparrow.device.internal.hash.Hashes;
import java.util.Arrays;

/** Numbers keys in the order in which they first come. */
final class KeyIndex {
    private long[] keys = new long[16];

    /** Open addressing. A slot holds an index plus one, or 0. */
    private int[] slots = new int[2 * keys.length];

    private int size;

    int add(long key) {
        int slot = slotOf(key);
        if (slots[slot] > 0) {
            return slots[slot] - 1;
        }
        keys[size] = key;
        slots[slot] = ++size;
        if (size == keys.length) {
            grow();
        }
        return size - 1;
    }

    long[] keys() {
        return Arrays.copyOf(keys, size);
    }

    private int slotOf(long key) {
        int slot = (int) Hashes.at(key, 0) & (slots.length - 1);
        while (slots[slot] > 0 && keys[slots[slot] - 1] != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void grow() {
        keys = Arrays.copyOf(keys, 2 * size);
        slots = new int[2 * keys.length];
        for (int index = 0; index < size; index++) {
            slots[slotOf(keys[index])] = index + 1;
        }
    }
}
