package dev.sparrow.actors.internal.transport;

import java.util.ArrayDeque;
import java.util.Deque;
import org.agrona.CloseHelper;

/** What an owner has opened so far, to be closed in the opposite order. */
final class Resources implements AutoCloseable {
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    <T extends AutoCloseable> T own(T resource) {
        open.push(resource);
        return resource;
    }

    /** After a failure, which a second one must not hide. */
    void closeQuietly() {
        CloseHelper.quietCloseAll(open);
    }

    @Override
    public void close() {
        CloseHelper.closeAll(open);
        open.clear();
    }
}
