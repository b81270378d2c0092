package dev.sparrow.config.internal;

import java.util.OptionalLong;

/**
 * The factor on every learning rate, step by step: it rises over the warm-up, and then decays to {@code floor}.
 *
 * @param decaySteps empty for all the steps that are left after the warm-up
 */
public record Schedule(long warmupSteps, Decay decay, OptionalLong decaySteps, double floor) {
    public static final Schedule CONSTANT = new Schedule(0, Decay.NONE, OptionalLong.empty(), 0);

    public enum Decay {
        NONE,
        LINEAR,
        COSINE
    }

    static Schedule read(Section train) {
        double floor = train.number("decay-to");
        if (!(floor >= 0 && floor <= 1)) {
            throw train.invalid("decay-to", "a share of the learning rate, from 0 to 1");
        }
        return new Schedule(
                train.whole("warmup-steps", 0, Integer.MAX_VALUE),
                train.choice("decay", Decay.class),
                train.wholeOrAuto("decay-steps", 1, Long.MAX_VALUE),
                floor);
    }

    /** Whether it decays over the whole run. */
    public boolean needsLength() {
        return decay != Decay.NONE && decaySteps.isEmpty();
    }

    /** This schedule for a run of so many steps. */
    public Schedule over(long steps) {
        return new Schedule(
                warmupSteps, decay, OptionalLong.of(decaySteps.orElse(Math.max(1, steps - warmupSteps))), floor);
    }

    /** The factor of update {@code t}, counted from 1. */
    public double factor(long t) {
        if (t <= warmupSteps) {
            return (double) t / (double) warmupSteps;
        }
        double done = Math.min(1, (double) (t - warmupSteps - 1) / (double) decaySteps.orElse(Long.MAX_VALUE));
        return switch (decay) {
            case NONE -> 1;
            case LINEAR -> floor + (1 - floor) * (1 - done);
            case COSINE -> floor + (1 - floor) * (1 + StrictMath.cos(Math.PI * done)) / 2;
        };
    }
}
