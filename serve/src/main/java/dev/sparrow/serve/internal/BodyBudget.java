package dev.sparrow.serve.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Bounds the memory of the bodies in flight. When it is used up, clients that are slow to send or to read are cut off, the
 * slowest first, so that they cannot keep the others out. Thread-safe.
 */
final class BodyBudget {
    private final long capacity;
    private final long slowNanos;

    /** The shares that wait for their clients, each with the time since when, the oldest first. */
    private final SequencedMap<Share, Long> onClients = new LinkedHashMap<>();

    private long used;

    /** A client that has kept the server waiting for {@code slow} may be cut off. */
    BodyBudget(long capacity, Duration slow) {
        this.capacity = capacity;
        slowNanos = slow.toNanos();
    }

    /** It starts empty, and waiting for its client. */
    synchronized Share open(Runnable cutOff) {
        var share = new Share(cutOff);
        onClients.put(share, System.nanoTime());
        return share;
    }

    synchronized long used() {
        return used;
    }

    /** What one request holds. */
    final class Share {
        private final Runnable cutOff;
        private long bytes;
        private boolean closed;

        private Share(Runnable cutOff) {
            this.cutOff = cutOff;
        }

        /** False if there is no room. */
        boolean growTo(long wanted) {
            List<Share> slow = new ArrayList<>();
            synchronized (BodyBudget.this) {
                long lacking = used + wanted - bytes - capacity;
                for (var waiting = onClients.entrySet().iterator(); lacking > 0 && waiting.hasNext(); ) {
                    Map.Entry<Share, Long> other = waiting.next();
                    if (System.nanoTime() - other.getValue() < slowNanos) {
                        break;
                    }
                    if (!other.getKey().equals(this) && other.getKey().bytes > 0) {
                        slow.add(other.getKey());
                        lacking -= other.getKey().bytes;
                    }
                }
                if (closed || lacking > 0) {
                    return false;
                }
                slow.forEach(Share::close);
                hold(wanted);
            }
            slow.forEach(share -> share.cutOff.run());
            return true;
        }

        /** The body is whole, so any wait from here on is the server's. */
        void arrived() {
            synchronized (BodyBudget.this) {
                onClients.remove(this);
            }
        }

        /** The reply takes the body's place, even beyond the budget, since it is made already. */
        void replyWith(long replyBytes) {
            synchronized (BodyBudget.this) {
                if (!closed) {
                    hold(replyBytes);
                    onClients.putLast(this, System.nanoTime());
                }
            }
        }

        void close() {
            synchronized (BodyBudget.this) {
                hold(0);
                closed = true;
                onClients.remove(this);
            }
        }

        private void hold(long count) {
            used += count - bytes;
            bytes = count;
        }
    }
}
