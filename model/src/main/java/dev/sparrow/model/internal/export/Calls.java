package dev.sparrow.model.internal.export;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Lets any number of calls read a mapping, and closing wait for them. No call ever blocks here: a virtual thread that
 * does may not run again while others keep the carriers busy, and closing would wait for it.
 */
public final class Calls {
    private static final long SPIN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final AtomicInteger inFlight = new AtomicInteger();
    private final String owner;
    private volatile boolean closed;
    private boolean freed;

    /** Nothing can be unpacked without the module, so the lack is named before a class fails to load. */
    public Calls(String owner) {
        this.owner = owner;
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            throw new IllegalStateException(
                    "Sparrow needs the JVM to be started with: --add-modules=jdk.incubator.vector");
        }
    }

    public <T> T run(Supplier<T> call) {
        if (!enter()) {
            throw closed();
        }
        try {
            return call.get();
        } finally {
            leave();
        }
    }

    /** False once it is closed. Otherwise the caller has to {@link #leave}. */
    public boolean enter() {
        // The first check keeps refused calls out of the count. The second finds a close that came in between.
        if (closed) {
            return false;
        }
        inFlight.incrementAndGet();
        if (closed) {
            leave();
            return false;
        }
        return true;
    }

    public void leave() {
        inFlight.decrementAndGet();
    }

    /** The error for a call that comes too late. */
    public IllegalStateException closed() {
        return new IllegalStateException("The " + owner + " is closed.");
    }

    /** Refuses new calls at once. Only the first close frees. */
    public void close(Runnable free) {
        closed = true;
        long start = System.nanoTime();
        while (inFlight.get() > 0) {
            // A virtual thread keeps its carrier for as long as calls usually take.
            if (Thread.currentThread().isVirtual() && System.nanoTime() - start < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
        synchronized (this) {
            if (!freed) {
                freed = true;
                free.run();
            }
        }
    }
}
