package dev.sparrow.planner.internal;

import java.util.Arrays;
import java.util.List;

/** An amount of each kind of {@link Work}. */
@SuppressWarnings("EnumOrdinal")
public final class Tally {
    private static final List<Work> KINDS = List.of(Work.values());

    private final double[] amounts = new double[KINDS.size()];

    public Tally add(Work work, double amount) {
        amounts[work.ordinal()] += amount;
        return this;
    }

    Tally add(Tally other, double times) {
        Arrays.setAll(amounts, kind -> amounts[kind] + times * other.amounts[kind]);
        return this;
    }

    public double of(Work work) {
        return amounts[work.ordinal()];
    }

    /** On one core, at the recorded costs. */
    double nanos() {
        return nanosOn(false);
    }

    /** On a GPU with one core of its host, or else on that core alone. */
    double nanosOn(boolean gpu) {
        double nanos = 0;
        for (int kind = 0; kind < amounts.length; kind++) {
            Work work = KINDS.get(kind);
            nanos += amounts[kind] * work.recordedNanos() / (gpu && work.movesToGpu() ? Work.CORES_A_GPU : 1);
        }
        return nanos;
    }
}
