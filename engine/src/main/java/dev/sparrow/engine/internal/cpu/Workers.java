package dev.sparrow.engine.internal.cpu;

import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.engine.internal.kernel.Scratch;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * One thread for each core, shared by all streams and host tasks. A thread that finds nothing left of the most urgent
 * stream's task takes other work instead of waiting, and the system never has to preempt one task for another.
 */
final class Workers implements Executor, AutoCloseable {
    /** Longer than most gaps between two tasks, and about the price of being woken. */
    private static final long SPIN_NANOS = 50_000;

    private final List<CpuStream> streams = new CopyOnWriteArrayList<>();
    private final Queue<Runnable> hostTasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger sleepers = new AtomicInteger();
    private final List<Thread> threads;
    private volatile boolean closed;

    Workers(int count) {
        // One thread puts host tasks first, or the input would be read only once the streams had run dry.
        threads = IntStream.range(0, count)
                .mapToObj(i ->
                        Thread.ofPlatform().daemon().name("sparrow-worker-" + i).unstarted(() -> work(i == 0)))
                .toList();
        threads.forEach(Thread::start);
    }

    CpuStream newStream(Device.Priority priority) {
        var stream = new CpuStream(threads.size(), this::wake);
        switch (priority) {
            case COMPUTE -> streams.addFirst(stream);
            case PREFETCH -> streams.addLast(stream);
        }
        return stream;
    }

    /** The task reports its own failure. */
    @Override
    public void execute(Runnable task) {
        hostTasks.add(task);
        wake();
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(LockSupport::unpark);
        threads.forEach(Threads::joinFully);
    }

    private void wake() {
        if (sleepers.get() > 0) {
            threads.forEach(LockSupport::unpark);
        }
    }

    private void work(boolean hostFirst) {
        var scratch = new Scratch();
        while (!closed) {
            if (!((hostFirst && runHostTask()) || helpStream(scratch) || runHostTask())) {
                idle();
            }
        }
    }

    private boolean helpStream(Scratch scratch) {
        for (CpuStream stream : streams) {
            if (stream.help(scratch)) {
                return true;
            }
        }
        return false;
    }

    private boolean runHostTask() {
        Runnable task = hostTasks.poll();
        if (task != null) {
            task.run();
        }
        return task != null;
    }

    private void idle() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < SPIN_NANOS) {
            if (hasWork()) {
                return;
            }
            Thread.onSpinWait();
        }
        sleepers.incrementAndGet();
        if (!hasWork()) {
            LockSupport.park();
        }
        sleepers.decrementAndGet();
    }

    private boolean hasWork() {
        for (CpuStream stream : streams) {
            if (stream.hasWork()) {
                return true;
            }
        }
        return closed || !hostTasks.isEmpty();
    }
}
