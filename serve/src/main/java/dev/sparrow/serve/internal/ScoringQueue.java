package dev.sparrow.serve.internal;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Lets so many requests be scored at once, each on its own thread, and so many more wait their turn. Thread-safe. */
final class ScoringQueue {
    private final Semaphore admitted;
    private final Semaphore running;

    ScoringQueue(ServerLimits limits) {
        admitted = new Semaphore(limits.threads() + limits.waiting());
        running = new Semaphore(limits.threads(), true);
    }

    /** Refuses a request before its body is read, if it could not wait now. */
    void requireRoom() {
        if (admitted.availablePermits() == 0) {
            throw Refusal.overloaded();
        }
    }

    <T> T run(Supplier<T> work) {
        if (!admitted.tryAcquire()) {
            throw Refusal.overloaded();
        }
        running.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            running.release();
            admitted.release();
        }
    }

    int waiting() {
        return running.getQueueLength();
    }
}
