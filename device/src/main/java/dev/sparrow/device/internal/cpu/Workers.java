package dev.sparrow.device.internal.cpu;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.kernel.Kernels;
import dev.sparrow.device.internal.kernel.Scratch;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

    private final TaskQueue hostTasks = new TaskQueue();
    private final AtomicInteger sleepers = new AtomicInteger();
    private final Arena arena;
    private final Thread[] threads;
    /** The most urgent first. An array, so that a worker allocates nothing, and a full heap cannot end it. */
    private volatile CpuStream[] streams = {};

    private volatile boolean closed;

    /** The arena gives the kernels their scratch, and has to outlive the threads. */
    Workers(int count, Arena arena) {
        this.arena = arena;
        // One thread puts host tasks first, or the input would be read only once the streams had run dry.
        threads = IntStream.range(0, count)
                .mapToObj(i ->
                        Thread.ofPlatform().daemon().name("sparrow-worker-" + i).unstarted(worker(i)))
                .toArray(Thread[]::new);
        List.of(threads).forEach(Thread::start);
    }

    synchronized CpuStream newStream(Device.Priority priority) {
        var stream = new CpuStream(new Kernels(threads.length, arena), this::wake);
        List<CpuStream> all = new ArrayList<>(List.of(streams));
        all.add(priority == Device.Priority.COMPUTE ? 0 : all.size(), stream);
        streams = all.toArray(CpuStream[]::new);
        return stream;
    }

    long serialNanos() {
        return Arrays.stream(streams).mapToLong(CpuStream::serialNanos).max().orElse(0);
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
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
            Threads.joinFully(thread);
        }
    }

    private void wake() {
        if (sleepers.get() > 0) {
            for (Thread thread : threads) {
                LockSupport.unpark(thread);
            }
        }
    }

    private Runnable worker(int index) {
        var scratch = new Scratch(arena);
        return () -> work(index == 0, index % 2 == 1, scratch);
    }

    private void work(boolean hostFirst, boolean fromBack, Scratch scratch) {
        while (!closed) {
            if (!(helpToStore(scratch, fromBack)
                    || (hostFirst && runHostTask())
                    || helpStream(scratch, fromBack)
                    || runHostTask())) {
                idle();
            }
        }
    }

    /** Hurries the prefetch stream to its reads, so that the store works while the compute stream does. */
    private boolean helpToStore(Scratch scratch, boolean fromBack) {
        CpuStream[] all = streams;
        return all.length > 1 && all[all.length - 1].leadsToWait() && all[all.length - 1].help(scratch, fromBack);
    }

    private boolean helpStream(Scratch scratch, boolean fromBack) {
        for (CpuStream stream : streams) {
            if (stream.help(scratch, fromBack)) {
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
