package dev.sparrow.actors.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.engine.internal.cpu.Threads;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The answers that a caller waits for. The run's first failure ends all of them, so no wait outlasts it. */
final class Replies {
    private final Set<CompletableFuture<?>> open = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    <T> CompletableFuture<T> expect() {
        var reply = new CompletableFuture<T>();
        open.add(reply);
        var _ = reply.whenComplete((_, _) -> open.remove(reply));
        throwIfFailed();
        return reply;
    }

    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
        open.forEach(reply -> reply.completeExceptionally(requireNonNull(failure.get())));
    }

    void throwIfFailed() {
        if (failure.get() instanceof Throwable cause) {
            throw Threads.unchecked(cause);
        }
    }
}
