package dev.sparrow.actors.internal.timeline;

/** A stretch of one stream's time. Those of a stream never overlap. */
public record Span(int device, Activity activity, long step, long startNanos, long endNanos) {
    public long nanos() {
        return endNanos - startNanos;
    }

    public long nanosWithin(long from, long to) {
        return Math.max(0, Math.min(to, endNanos) - Math.max(from, startNanos));
    }

    public Span shifted(long steps, long nanos) {
        return new Span(device, activity, step + steps, startNanos + nanos, endNanos + nanos);
    }
}
