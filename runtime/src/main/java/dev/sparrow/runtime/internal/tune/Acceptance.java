package dev.sparrow.runtime.internal.tune;

import dev.sparrow.model.internal.metrics.WeightedMean;

/** Whether a trial takes the place of the best. On a few hundred rows, the lowest loss of many trials is mostly luck. */
final class Acceptance {
    /** In standard errors, as is the next. */
    private static final double CLEAR_GAIN = 2;

    private static final double CLEAR_HARM = 1.5;

    private Acceptance() {}

    /** More trees win unless the rows speak against them. Any other change has to show a gain, and may not rank the rows worse. */
    static boolean accepts(Candidate.Kind kind, int trial, WeightedMean gain, boolean ranksWorse) {
        return switch (kind) {
            case DEFAULT -> true;
            case MORE_TREES -> gain.mean() > -CLEAR_HARM * gain.standardError();
            case NETWORK, OTHER_MEMBERS ->
                !ranksWorse && gain.mean() > Math.max(CLEAR_GAIN, luckOf(trial)) * gain.standardError();
        };
    }

    /** About the most that chance gives to one of so many trials. */
    private static double luckOf(int trials) {
        return Math.sqrt(2 * StrictMath.log(trials));
    }
}
