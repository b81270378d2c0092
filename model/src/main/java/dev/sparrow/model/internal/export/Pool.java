package dev.sparrow.model.internal.export;

import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Things that one call at a time may use. It grows to as many as have been in use at once, and never blocks. Thread-safe. */
public final class Pool<T> {
    private final Deque<T> idle = new ConcurrentLinkedDeque<>();
    private final Supplier<T> maker;

    public Pool(Supplier<T> maker) {
        this.maker = maker;
    }

    public <R> R use(Function<T, R> call) {
        T own = Objects.requireNonNullElseGet(idle.pollFirst(), maker);
        try {
            return call.apply(own);
        } finally {
            idle.addFirst(own);
        }
    }

    /** Makes so many more, and gives each its first use. */
    public void grow(int count, Consumer<T> firstUse) {
        for (int made = 0; made < count; made++) {
            T fresh = maker.get();
            try {
                firstUse.accept(fresh);
            } finally {
                idle.addFirst(fresh);
            }
        }
    }

    /** For when no call is left. */
    public void drain(Consumer<T> free) {
        idle.forEach(free);
        idle.clear();
    }
}
