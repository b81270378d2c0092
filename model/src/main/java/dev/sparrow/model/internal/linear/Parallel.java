package dev.sparrow.model.internal.linear;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Threads for work whose results do not depend on how many there are. One thread owns it. */
public final class Parallel implements AutoCloseable {
    private static final long POLL_MILLIS = 50;

    private final Thread owner = Thread.currentThread();
    private final ExecutorService threads;
    private final Runnable stopIfWanted;
    private volatile boolean closed;

    /** Only the owner calls {@code stopIfWanted}, which ends the work by throwing. */
    public Parallel(int count, Runnable stopIfWanted) {
        this.stopIfWanted = stopIfWanted;
        threads = Executors.newFixedThreadPool(
                count, Thread.ofPlatform().name("sparrow-fit-", 0).daemon().factory());
    }

    /** The results in order. It throws what a task threw. */
    public <T, R> List<R> map(List<T> items, Function<T, R> task) {
        List<Future<R>> results = items.stream()
                .map(item -> threads.submit(() -> task.apply(item)))
                .toList();
        return results.stream().map(this::await).toList();
    }

    /** Long work calls this often, on any thread. */
    public void stopIfWanted() {
        if (closed) {
            throw new CancellationException();
        }
        if (Thread.currentThread().equals(owner)) {
            stopIfWanted.run();
        }
    }

    @Override
    public void close() {
        closed = true;
        threads.shutdownNow();
        threads.close();
    }

    private <R> R await(Future<R> result) {
        while (true) {
            try {
                return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException _) {
                stopIfWanted.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("The run was interrupted.");
            } catch (ExecutionException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
            }
        }
    }
}
