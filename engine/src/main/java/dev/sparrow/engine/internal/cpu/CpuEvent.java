package dev.sparrow.engine.internal.cpu;

import dev.sparrow.engine.internal.device.Event;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An event that its stream completes. */
final class CpuEvent implements Event {
    private final CompletableFuture<Optional<Throwable>> outcome = new CompletableFuture<>();

    void complete(@Nullable Throwable failure) {
        outcome.complete(Optional.ofNullable(failure));
    }

    @Nullable
    Throwable failure() {
        return outcome.getNow(Optional.empty()).orElse(null);
    }

    @Override
    public boolean isDone() {
        return outcome.isDone();
    }

    @Override
    public void whenDone(Consumer<@Nullable Throwable> callback) {
        var _ = outcome.thenAccept(failure -> callback.accept(failure.orElse(null)));
    }
}
