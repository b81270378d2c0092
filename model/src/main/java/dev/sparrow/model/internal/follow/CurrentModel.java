package dev.sparrow.model.internal.follow;

import dev.sparrow.model.internal.export.Calls;
import dev.sparrow.model.internal.export.LoadedModel;
import java.util.Optional;
import java.util.function.Function;

/**
 * The version of a model that new calls get. A call keeps its version to its end and never blocks. A version that is replaced
 * is closed as soon as its last call has ended. Thread-safe.
 */
public final class CurrentModel<M extends LoadedModel> implements AutoCloseable {
    private record Version<M>(Optional<M> model, Calls calls) {}

    private final String owner;
    private volatile Version<M> version;
    private boolean closed;

    /** It starts with no version. The owner is for messages, such as "scorer". */
    public CurrentModel(String owner) {
        this.owner = owner;
        version = new Version<>(Optional.empty(), new Calls(owner));
    }

    /** The model stays open during the call. It is empty before the first version. */
    public <R> R use(Function<Optional<M>, R> call) {
        Version<M> own = version;
        while (!own.calls().enter()) {
            if (own.equals(version)) {
                throw own.calls().closed();
            }
            own = version;
        }
        try {
            return call.apply(own.model());
        } finally {
            own.calls().leave();
        }
    }

    /** It may be closed at any time, so read only what it has on the heap, such as its columns and its digest. */
    public Optional<M> peek() {
        return version.model();
    }

    /** Takes the model over, and waits until the one before is closed. */
    public void replace(M model) {
        retire(swap(new Version<>(Optional.of(model), new Calls(owner))));
    }

    /** Refuses new calls at once, and waits for those in flight. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        retire(version);
    }

    /** Returns the one that is not in use afterwards. */
    private synchronized Version<M> swap(Version<M> next) {
        if (closed) {
            return next;
        }
        Version<M> before = version;
        version = next;
        return before;
    }

    private void retire(Version<M> old) {
        old.calls().close(() -> old.model().ifPresent(LoadedModel::close));
    }
}
