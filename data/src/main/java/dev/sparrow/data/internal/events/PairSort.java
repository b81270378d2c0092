package dev.sparrow.data.internal.events;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Memory;

/** Sorts pairs of longs where they lie, off the heap: by the first, and then by the second. No two pairs may be equal. */
final class PairSort {
    private static final int FEW = 12;

    private PairSort() {}

    static void set(long pairs, long index, long first, long second) {
        Memory.setLong(pairs, 2 * index, first);
        Memory.setLong(pairs, 2 * index + 1, second);
    }

    static long first(long pairs, long index) {
        return Memory.longAt(pairs, 2 * index);
    }

    static long second(long pairs, long index) {
        return Memory.longAt(pairs, 2 * index + 1);
    }

    static void sort(long pairs, long from, long to) {
        long low = from;
        long end = to;
        while (end - low > FEW) {
            long pivot = partition(pairs, low, end);
            // Only the smaller side takes a call, so the stack stays shallow.
            if (pivot - low < end - pivot) {
                sort(pairs, low, pivot);
                low = pivot + 1;
            } else {
                sort(pairs, pivot + 1, end);
                end = pivot;
            }
        }
        for (long next = low + 1; next < end; next++) {
            for (long at = next; at > low && isBefore(pairs, at, at - 1); at--) {
                swap(pairs, at, at - 1);
            }
        }
    }

    /** Returns where its pivot ends. A hash picks that, so no usual order is a bad one. */
    private static long partition(long pairs, long low, long end) {
        long last = end - 1;
        swap(pairs, low + Hashes.below(Hashes.at(low, end), end - low), last);
        long free = low;
        for (long at = low; at < last; at++) {
            if (isBefore(pairs, at, last)) {
                swap(pairs, at, free++);
            }
        }
        swap(pairs, free, last);
        return free;
    }

    private static boolean isBefore(long pairs, long a, long b) {
        return first(pairs, a) < first(pairs, b)
                || (first(pairs, a) == first(pairs, b) && second(pairs, a) < second(pairs, b));
    }

    private static void swap(long pairs, long a, long b) {
        long first = first(pairs, a);
        long second = second(pairs, a);
        set(pairs, a, first(pairs, b), second(pairs, b));
        set(pairs, b, first, second);
    }
}
