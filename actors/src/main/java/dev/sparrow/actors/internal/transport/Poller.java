package dev.sparrow.actors.internal.transport;

import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.cpu.Threads;
import io.aeron.Subscription;
import io.aeron.logbuffer.FragmentHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The thread that runs the driver and receives. Alone, it sleeps until a sender rings, because a spinning poller would take
 * a core from the model. Other processes cannot ring, so among them it naps. Each waking takes a core from the model too, so
 * the naps are short only while something is waited for.
 */
final class Poller implements AutoCloseable {
    private static final int FRAMES_PER_POLL = 64;
    private static final long SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long SHORTEST_NAP_NANOS = 20_000;
    private static final long LONGEST_WATCHFUL_NAP_NANOS = 1_000_000;
    private static final long LONGEST_NAP_NANOS = 5_000_000;

    private final Driver driver;
    private final FragmentHandler handler;
    private final boolean alone;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final Queue<Runnable> errands = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private final AtomicInteger watches = new AtomicInteger();
    private volatile long lastRung = System.nanoTime();
    private volatile long lastMoved = lastRung;
    private volatile boolean closed;

    Poller(Driver driver, FragmentHandler handler, boolean alone, Consumer<Throwable> onFailure) {
        this.driver = driver;
        this.handler = handler;
        this.alone = alone;
        thread = Thread.ofPlatform()
                .daemon()
                .name("sparrow-data-plane")
                .uncaughtExceptionHandler((_, e) -> onFailure.accept(e))
                .unstarted(this::poll);
        thread.start();
    }

    /** Runs a call to the driver on this thread. */
    <T> CompletableFuture<T> ask(Supplier<T> errand) {
        return CompletableFuture.supplyAsync(errand, task -> {
            errands.add(task);
            ring();
        });
    }

    /** Only from an errand. */
    Subscription listenTo(Subscription subscription) {
        subscriptions.add(subscription);
        return subscription;
    }

    void ring() {
        lastRung = System.nanoTime();
        wake();
    }

    void watchUntil(HostEvent end) {
        if (!alone && !end.isDone()) {
            watches.incrementAndGet();
            end.whenDone(_ -> watches.decrementAndGet());
            wake();
        }
    }

    @Override
    public void close() {
        closed = true;
        ring();
        Threads.joinFully(thread);
    }

    private void wake() {
        lastMoved = System.nanoTime();
        LockSupport.unpark(thread);
    }

    private void poll() {
        while (!closed) {
            for (Runnable errand; (errand = errands.poll()) != null; ) {
                errand.run();
            }
            int frames = 0;
            for (int i = 0; i < subscriptions.size(); i++) {
                frames += subscriptions.get(i).poll(handler, FRAMES_PER_POLL);
            }
            if (frames > 0) {
                lastMoved = System.nanoTime();
            }
            if (driver.work() + frames == 0) {
                LockSupport.parkNanos(alone ? SLEEP_NANOS : napNanos());
            }
        }
    }

    /** No stream waits for a batch, whose other pieces come at about the time that this process sends its own. */
    private long napNanos() {
        long now = System.nanoTime();
        return watches.get() > 0
                ? Math.clamp((now - lastMoved) / 4, SHORTEST_NAP_NANOS, LONGEST_WATCHFUL_NAP_NANOS)
                : Math.clamp(now - lastRung, SHORTEST_NAP_NANOS, LONGEST_NAP_NANOS);
    }
}
