package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.device.internal.cpu.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/** Keeps several transfers of one kind under way. Each waits behind the steps that are enqueued, so one at a time would be slow. */
final class TransferRing {
    static final int SIZE = 8;

    private final IntFunction<Future<Void>> start;
    private final Deque<Future<Void>> open = new ArrayDeque<>();
    private int started;

    /** {@code start} is given a place in the ring. */
    TransferRing(IntFunction<Future<Void>> start) {
        this.start = start;
    }

    /** Waits for the oldest transfer, and returns its place, which is the caller's until the next call. Few rows take few transfers. */
    int next() {
        int ended = started - open.size();
        while (open.size() < Math.min(SIZE, ended / 2 + 1)) {
            open.add(start.apply(started++ % SIZE));
        }
        Threads.await(open.remove());
        return ended % SIZE;
    }

    void finish() {
        while (!open.isEmpty()) {
            Threads.await(open.remove());
        }
    }
}
