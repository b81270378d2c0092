package dev.sparrow.device.internal.cpu;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A task on a thread of its own. Closing it interrupts the task, and waits for the thread to end. */
public final class Background<T> implements AutoCloseable {
    private final FutureTask<T> task;
    private final Thread thread;

    public Background(String name, Callable<T> work) {
        task = new FutureTask<>(work);
        thread = Thread.ofPlatform().daemon().name(name).start(task);
    }

    public boolean isDone() {
        return task.isDone();
    }

    /** Its result, or its failure as it was thrown. */
    public T await() {
        return Threads.await(task);
    }

    @Override
    public void close() {
        task.cancel(true);
        Threads.joinFully(thread);
    }
}
