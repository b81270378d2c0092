package dev.sparrow.gpu.internal;

import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.gpu.internal.driver.Context;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** A thread with a GPU's context current, which runs what it is given in order. The tasks report their own failures. */
final class Mailbox {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean closed;

    Mailbox(Context context, String name) {
        thread = Thread.ofPlatform().daemon().name(name).unstarted(() -> context.run(this::work));
        thread.start();
    }

    void add(Runnable task) {
        tasks.add(task);
        wake();
    }

    /** The task may lie until the next {@link #add}, which spares waking the thread for it. */
    void addLazily(Runnable task) {
        tasks.add(task);
    }

    /** Ends a {@link LockSupport#park} within a task. */
    void wake() {
        LockSupport.unpark(thread);
    }

    /** Waits for the tasks that were added so far. */
    void close() {
        closed = true;
        wake();
        Threads.joinFully(thread);
    }

    private void work() {
        while (!closed || !tasks.isEmpty()) {
            Runnable task = tasks.poll();
            if (task == null) {
                LockSupport.park();
            } else {
                task.run();
            }
        }
    }
}
