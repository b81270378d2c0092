package dev.sparrow.serve.internal;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A few arrays that have held bodies. Without them, bodies are most of the garbage, and its collections show in the slowest replies. Thread-safe. */
final class SpareArrays {
    private static final int KEPT = 8;
    private static final int SMALLEST = 16 << 10;
    private static final int LARGEST = 1 << 20;

    private final BlockingQueue<byte[]> spare = new ArrayBlockingQueue<>(KEPT);

    /** The length of the array that {@link #take} gives. Bodies of about one size get the same. */
    static int lengthFor(int bytes) {
        return isKept(bytes) ? Math.ceilDiv(bytes, SMALLEST) * SMALLEST : bytes;
    }

    /** It may hold an earlier body. */
    byte[] take(int length) {
        byte[] used = isKept(length) ? spare.poll() : null;
        return used != null && used.length == length ? used : new byte[length];
    }

    void giveBack(byte[] array) {
        if (isKept(array.length)) {
            var _ = spare.offer(array);
        }
    }

    private static boolean isKept(int length) {
        return length >= SMALLEST && length <= LARGEST;
    }
}
