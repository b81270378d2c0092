package dev.sparrow.gpu.internal;

import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.driver.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import jcuda.driver.CUevent;
import jcuda.driver.CUresult;
import org.jspecify.annotations.Nullable;

/**
 * A CUDA stream that host code can stand in. Its caller only queues, and two threads of its own do all that may block.
 *
 * <p>The feeder hands the driver kernels, copies, waits and events, and runs ahead of the GPU. At host code, it waits for
 * this stream alone to run dry, runs the code, and goes on. So the GPU never waits for the host, and the driver never
 * calls back. The watcher waits for each recorded event in turn, and completes it. A lazy event costs no call: it ends with the next
 * one that is recorded.
 */
final class CudaStream implements Stream {
    /** With more, they could use up the queue's events. */
    private static final int MOST_OPEN_STALLS = 8;

    /** An event on each side of a wait lets the GPU itself time it. */
    private record Stall(CUevent before, CUevent after) {}

    private final GpuQueue queue;

    /** Spreads the parts of host code over the device's threads. */
    private final Stream hostParts;

    private final Mailbox feeder;
    private final Mailbox watcher;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final AtomicLong stalledNanos = new AtomicLong();
    private final boolean timesStalls;
    private volatile boolean stopping;

    /** The caller's: whether more than the GPU's own work has come since the last recorded event. */
    private boolean hasHostWork;

    /** The feeder's: what has come since the last recorded event. */
    private final List<CudaEvent> openEvents = new ArrayList<>();

    private final List<Stall> openStalls = new ArrayList<>();
    private @Nullable Event lastAwaited;

    /** The watcher's: what the GPU reported, as against a failure that the feeder met further on. */
    private @Nullable Throwable gpuFailure;

    CudaStream(Context context, GpuQueue queue, Stream hostParts, Device.Priority priority) {
        timesStalls = priority == Device.Priority.COMPUTE;
        String name = Wording.spelling(priority);
        this.queue = queue;
        this.hostParts = hostParts;
        feeder = new Mailbox(context, "sparrow-cuda-" + name + "-feeder");
        watcher = new Mailbox(context, "sparrow-cuda-" + name + "-watcher");
    }

    @Override
    public void submit(Op op) {
        hasHostWork |=
                op instanceof Op.Host || op instanceof Op.Wait || op instanceof Op.Signal || op instanceof Op.Await;
        hand(() -> attempt(() -> run(op)));
    }

    @Override
    public void await(Event event) {
        hand(() -> attempt(() -> holdBackUntil(event)));
    }

    @Override
    public Event record() {
        var event = new CudaEvent(this);
        feeder.add(() -> issue(event));
        hasHostWork = false;
        return event;
    }

    @Override
    public Event recordLazily() {
        var event = new CudaEvent(this);
        hand(() -> {
            openEvents.add(event);
            endIfFailed();
        });
        return event;
    }

    @Override
    public long stalledNanos() {
        return stalledNanos.get();
    }

    void beginStop() {
        stopping = true;
        feeder.add(queue::settle);
    }

    void awaitStop() {
        feeder.close();
        watcher.close();
    }

    /** Once it has stopped, with the context current. */
    void free() {
        queue.close();
    }

    /** The feeder would only collect the GPU's own work, so it sleeps through that until an event is recorded. */
    private void hand(Runnable task) {
        if (hasHostWork || failure.get() != null) {
            feeder.add(task);
        } else {
            feeder.addLazily(task);
        }
    }

    private void attempt(Runnable work) {
        try {
            if (!stopping && failure.get() == null) {
                work.run();
            }
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
    }

    private void run(Op op) {
        switch (op) {
            case Op.Wait wait -> {
                queue.drain();
                block(wait.start().get());
            }
            case Op.Host host
            when host.parts() == 1 -> {
                queue.drain();
                host.part().accept(0);
            }
            case Op.Host host -> {
                queue.drain();
                hostParts.submit(host);
                block(hostParts.record());
            }
            case Op.Signal signal -> {
                var event = new CudaEvent(this);
                signal.point().complete(event);
                issue(event);
            }
            case Op.Await await -> {
                queue.flush();
                var signalled = new HostEvent();
                var _ = await.point().thenRun(() -> signalled.complete(null));
                block(signalled);
                if (signalled.isDone()) {
                    waitFor(await.point().resultNow());
                }
            }
            default -> queue.enqueue(op);
        }
    }

    private void holdBackUntil(Event event) {
        if (event.equals(lastAwaited) || (event instanceof CudaEvent own && own.stream == this)) {
            return;
        }
        lastAwaited = event;
        // Whether the event is done yet must not change which commands go together.
        queue.flush();
        if (event.isDone() || !timesStalls) {
            waitFor(event);
            return;
        }
        CUevent before = queue.record();
        waitFor(event);
        openStalls.add(new Stall(before, queue.record()));
        if (openStalls.size() == MOST_OPEN_STALLS) {
            issue(new CudaEvent(this));
        }
    }

    private void waitFor(Event event) {
        if (event instanceof CudaEvent other && !other.isDone()) {
            block(other.issued);
            other.holdBack(queue);
        } else {
            block(event);
        }
    }

    /** Parks the feeder until the event is done, and takes on its failure, or until the stream stops. */
    private void block(Event event) {
        var outcome = new HostEvent();
        event.whenDone(cause -> {
            outcome.complete(cause);
            feeder.wake();
        });
        while (!outcome.isDone() && !stopping) {
            LockSupport.park();
        }
        failure.compareAndSet(null, outcome.failure());
    }

    private void issue(CudaEvent event) {
        openEvents.add(event);
        attempt(() -> {
            CUevent recorded = queue.record();
            event.attach(recorded);
            event.issued.complete(null);
            List<CudaEvent> events = List.copyOf(openEvents);
            List<Stall> stalls = List.copyOf(openStalls);
            openEvents.clear();
            openStalls.clear();
            watcher.add(() -> complete(recorded, events, stalls));
        });
        endIfFailed();
    }

    private void endIfFailed() {
        Throwable cause = failure.get();
        if (cause != null && !openEvents.isEmpty()) {
            List<CudaEvent> events = List.copyOf(openEvents);
            openEvents.clear();
            events.forEach(event -> event.issued.complete(cause));
            // Whoever hears of the failure may reuse the buffers.
            queue.settle();
            watcher.add(() -> events.forEach(event -> event.done.complete(cause)));
        }
    }

    /** The driver's event stands for the last of these. */
    private void complete(CUevent recorded, List<CudaEvent> events, List<Stall> stalls) {
        watch(cuEventSynchronize(recorded));
        queue.fault().ifPresent(this::fail);
        stalls.forEach(this::count);
        events.getLast().detach();
        queue.recycle(recorded);
        for (CudaEvent event : events) {
            event.issued.complete(gpuFailure);
            event.done.complete(gpuFailure);
        }
    }

    private void count(Stall stall) {
        float[] milliseconds = new float[1];
        watch(cuEventElapsedTime(milliseconds, stall.before(), stall.after()));
        stalledNanos.addAndGet((long) (milliseconds[0] * 1e6));
        queue.recycle(stall.before());
        queue.recycle(stall.after());
    }

    private void fail(Throwable cause) {
        if (gpuFailure == null) {
            gpuFailure = cause;
            failure.compareAndSet(null, cause);
        }
    }

    private void watch(int result) {
        if (result != CUresult.CUDA_SUCCESS) {
            fail(Driver.failure(result, "finish a stream's work"));
        }
    }
}
