package dev.sparrow.device.internal;

import dev.sparrow.config.internal.Schedule;

/**
 * What an update takes from the count of updates so far.
 *
 * @param update that count, from 1
 * @param scale the schedule's factor on every learning rate
 * @param firstMomentFactor undoes the bias of Adam's first mean
 */
public record Rates(long update, float scale, float firstMomentFactor, float secondMomentFactor) {
    public static final double BETA1 = 0.9;
    public static final double BETA2 = 0.999;
    public static final float EPSILON = 1e-8f;

    /** The rates of update {@code t}, counted from 1. */
    public static Rates ofUpdate(long t, Schedule schedule) {
        return new Rates(t, (float) schedule.factor(t), (float) (1 / (1 - StrictMath.pow(BETA1, (double) t))), (float)
                (1 / (1 - StrictMath.pow(BETA2, (double) t))));
    }
}
