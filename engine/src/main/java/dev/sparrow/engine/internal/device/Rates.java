package dev.sparrow.engine.internal.device;

/** What an update takes from the count of updates so far: the factors that undo the bias of Adam's two means. */
public record Rates(float firstMomentFactor, float secondMomentFactor) {
    public static final double BETA1 = 0.9;
    public static final double BETA2 = 0.999;
    public static final float EPSILON = 1e-8f;

    /** The rates of update {@code t}, counted from 1. */
    public static Rates ofUpdate(long t) {
        return new Rates((float) (1 / (1 - StrictMath.pow(BETA1, (double) t))), (float)
                (1 / (1 - StrictMath.pow(BETA2, (double) t))));
    }
}
