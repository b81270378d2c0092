package dev.sparrow.model.internal.export;

import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** Lets any number of calls read a mapping, and closing wait for them. */
public final class Calls {
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final String owner;
    private boolean closed;

    /** Nothing can be unpacked without the module, so the lack is named before a class fails to load. */
    public Calls(String owner) {
        this.owner = owner;
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            throw new IllegalStateException(
                    "Sparrow needs the JVM to be started with: --add-modules=jdk.incubator.vector");
        }
    }

    public <T> T run(Supplier<T> call) {
        lock.readLock().lock();
        try {
            if (closed) {
                throw new IllegalStateException("The " + owner + " is closed.");
            }
            return call.get();
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Only the first close frees. */
    public void close(Runnable free) {
        lock.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                free.run();
            }
        } finally {
            lock.writeLock().unlock();
        }
    }
}
