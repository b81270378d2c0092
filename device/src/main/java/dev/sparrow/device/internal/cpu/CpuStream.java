package dev.sparrow.device.internal.cpu;

import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.kernel.Kernels;
import dev.sparrow.device.internal.kernel.Scratch;
import dev.sparrow.device.internal.kernel.Task;
import dev.sparrow.device.internal.kernel.TileChain;
import java.util.Collections;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A queue of work with no thread of its own. Any number of threads call {@link #help}: one at a time moves the queue
 * on, and all share the parts of the task at its head.
 */
final class CpuStream implements Stream {
    private sealed interface Entry {}

    private record Run(Op op) implements Entry {}

    private record Wait(HostEvent event) implements Entry {}

    private record Mark(HostEvent event) implements Entry {}

    /**
     * Threads take parts from both ends. So one tends to get the same examples in task after task, and finds them in its
     * own cache.
     */
    private static final class Running {
        final Task task;
        final AtomicInteger unfinished;
        private final AtomicInteger unclaimed;
        private final AtomicInteger front = new AtomicInteger();
        private final AtomicInteger back;

        Running(Task task) {
            this.task = task;
            unfinished = new AtomicInteger(task.parts());
            unclaimed = new AtomicInteger(task.parts());
            back = new AtomicInteger(task.parts());
        }

        boolean hasUnclaimed() {
            return unclaimed.get() > 0;
        }

        /** A part, or -1. */
        int claim(boolean fromBack) {
            if (!hasUnclaimed() || unclaimed.getAndDecrement() <= 0) {
                return -1;
            }
            return fromBack ? back.decrementAndGet() : front.getAndIncrement();
        }
    }

    private final Kernels kernels;
    private final Runnable onWork;
    private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
    /** Held while the queue moves or a task runs; the thread that ends the task's last part takes it over. */
    private final AtomicBoolean busy = new AtomicBoolean();

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final AtomicLong stalledNanos = new AtomicLong();
    private final AtomicLong serialNanos = new AtomicLong();
    private final AtomicInteger queuedWaits = new AtomicInteger();
    private volatile @Nullable Running running;

    /** The event of the work outside the device that the stream last started. */
    private volatile @Nullable HostEvent outside;

    private Iterator<Task> tasks = Collections.emptyIterator();
    private boolean stalled;
    private long stalledSince;

    /** {@code onWork} is called whenever there may be something new to help with. */
    CpuStream(Kernels kernels, Runnable onWork) {
        this.kernels = kernels;
        this.onWork = onWork;
    }

    @Override
    public void submit(Op given) {
        Op op = given instanceof Op.Await await ? await.onHost() : given;
        if (op instanceof Op.Wait) {
            queuedWaits.incrementAndGet();
        }
        add(new Run(op));
    }

    @Override
    public void await(Event event) {
        if (!(event instanceof HostEvent recorded)) {
            throw new IllegalArgumentException("The event belongs to another kind of device");
        }
        add(new Wait(recorded));
        recorded.whenDone(_ -> onWork.run());
    }

    @Override
    public Event record() {
        var event = new HostEvent();
        add(new Mark(event));
        return event;
    }

    @Override
    public long stalledNanos() {
        return stalledNanos.get();
    }

    /** How long it has had work for one thread alone: moving the queue on, and the tasks of one part. */
    long serialNanos() {
        return serialNanos.get();
    }

    /** Whether some of the queued work only leads up to a wait for something outside the device. */
    boolean leadsToWait() {
        return queuedWaits.get() > 0;
    }

    boolean hasWork() {
        Running current = running;
        return current == null ? !busy.get() && headIsDue() : current.hasUnclaimed();
    }

    /** Runs one part or moves the queue on. Returns false if there was nothing to do. */
    boolean help(Scratch scratch, boolean fromBack) {
        Running current = running;
        if (current != null) {
            return runPart(current, current.claim(fromBack), scratch);
        }
        if (hasWork() && busy.compareAndSet(false, true)) {
            advance();
            return true;
        }
        return false;
    }

    private void add(Entry entry) {
        entries.add(entry);
        if (hasWork()) {
            onWork.run();
        }
    }

    private boolean headIsDue() {
        Entry head = entries.peek();
        HostEvent started = outside;
        return head != null
                && (started == null || started.isDone())
                && !(head instanceof Wait wait && !wait.event().isDone());
    }

    private boolean runPart(Running current, int part, Scratch scratch) {
        if (part < 0) {
            return false;
        }
        long start = current.task.parts() == 1 ? System.nanoTime() : 0;
        try {
            if (failure.get() == null) {
                current.task.body().run(part, scratch);
            }
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
        if (current.task.parts() == 1) {
            serialNanos.addAndGet(System.nanoTime() - start);
        }
        if (current.unfinished.decrementAndGet() == 0) {
            running = null;
            advance();
        }
        return true;
    }

    /** Moves on until a task is running or nothing is due. */
    private void advance() {
        long start = System.nanoTime();
        while (true) {
            if (tasks.hasNext()) {
                if (start(tasks.next())) {
                    serialNanos.addAndGet(System.nanoTime() - start);
                    onWork.run();
                    return;
                }
            } else if (headIsDue()) {
                take(entries.remove());
            } else {
                HostEvent started = outside;
                if (!stalled && !entries.isEmpty() && (started == null || started.isDone())) {
                    stalled = true;
                    stalledSince = System.nanoTime();
                }
                serialNanos.addAndGet(System.nanoTime() - start);
                busy.set(false);
                // An entry that fell due just now found the stream busy, and woke nobody.
                if (hasWork()) {
                    onWork.run();
                }
                return;
            }
        }
    }

    private boolean start(Task task) {
        if (task.parts() == 0) {
            return false;
        }
        try {
            running = new Running(task);
        } catch (OutOfMemoryError e) {
            failure.compareAndSet(null, e);
            return false;
        }
        return true;
    }

    private void take(Entry entry) {
        if (stalled) {
            stalledNanos.addAndGet(System.nanoTime() - stalledSince);
            stalled = false;
        }
        HostEvent started = outside;
        if (started != null) {
            failure.compareAndSet(null, started.failure());
            outside = null;
        }
        try {
            switch (entry) {
                case Run(Op.Wait wait) -> startOutside(wait);
                case Run run -> tasks = failure.get() == null ? tasksFrom(run.op()) : Collections.emptyIterator();
                case Wait wait -> failure.compareAndSet(null, wait.event().failure());
                case Mark mark -> mark.event().complete(failure.get());
            }
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
    }

    /** It takes along those of the next operations that can go tile by tile with this one. */
    private Iterator<Task> tasksFrom(Op first) {
        TileChain chain = kernels.newChain();
        chain.add(first);
        while (entries.peek() instanceof Run next && chain.add(next.op())) {
            entries.remove();
        }
        return chain.tasks().iterator();
    }

    private void startOutside(Op.Wait wait) {
        queuedWaits.decrementAndGet();
        if (failure.get() == null) {
            HostEvent event = wait.start().get();
            outside = event;
            event.whenDone(_ -> onWork.run());
        }
    }
}
