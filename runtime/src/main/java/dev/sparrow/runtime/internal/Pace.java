package dev.sparrow.runtime.internal;

import java.util.function.LongSupplier;

/** Counts the steps of a run, and times those after the first fifth, when the JIT and the caches have settled. */
final class Pace {
    private record Reading(long nanos, long stalledNanos, long examples) {}

    private final long warmUpSteps;
    private final LongSupplier stalledNanos;
    private Reading start;
    private Reading last;
    private long steps;

    Pace(long stepsInAll, LongSupplier stalledNanos) {
        this.stalledNanos = stalledNanos;
        warmUpSteps = stepsInAll / 5;
        start = new Reading(System.nanoTime(), stalledNanos.getAsLong(), 0);
        last = start;
    }

    void stepEnded(long updates, int examples) {
        steps = updates;
        last = new Reading(System.nanoTime(), stalledNanos.getAsLong(), last.examples() + examples);
        if (steps == warmUpSteps) {
            start = last;
        }
    }

    long steps() {
        return steps;
    }

    long examples() {
        return last.examples();
    }

    double examplesPerSecond() {
        return 1e9 * perNano(last.examples() - start.examples());
    }

    double stallFraction() {
        return Math.min(1, perNano(last.stalledNanos() - start.stalledNanos()));
    }

    private double perNano(long amount) {
        return (double) amount / (double) Math.max(1, last.nanos() - start.nanos());
    }
}
