package dev.sparrow.runtime.internal.pipeline;

import dev.sparrow.actors.internal.transport.Sent;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.runtime.internal.protocol.TrainingReport;
import java.util.function.LongSupplier;

/** Counts the steps of a run, and times those after the first fifth, when the JIT and the caches have settled. */
public final class ThroughputTimer {
    private record Reading(long nanos, long stalledNanos, long examples) {}

    private final long warmUpEnd;
    private final LongSupplier stalledNanos;
    private Reading start;
    private Reading last;
    private long steps;

    /** A resumed run starts with some steps done. */
    public ThroughputTimer(long stepsDone, long stepsInAll, LongSupplier stalledNanos) {
        this.stalledNanos = stalledNanos;
        steps = stepsDone;
        warmUpEnd = stepsDone + (stepsInAll - stepsDone) / 5;
        start = new Reading(System.nanoTime(), stalledNanos.getAsLong(), 0);
        last = start;
    }

    public void stepEnded(long updates, int examples) {
        steps = updates;
        last = new Reading(System.nanoTime(), stalledNanos.getAsLong(), last.examples() + examples);
        if (steps == warmUpEnd) {
            start = last;
        }
    }

    public long steps() {
        return steps;
    }

    public TrainingReport.Effort effort(Counters counters, Sent sent) {
        double nanos = (double) Math.max(1, last.nanos() - start.nanos());
        return new TrainingReport.Effort(
                1e9 * (double) (last.examples() - start.examples()) / nanos,
                Math.min(1, (double) (last.stalledNanos() - start.stalledNanos()) / nanos),
                (double) last.stalledNanos() / 1e9,
                counters.snapshot(),
                sent);
    }
}
