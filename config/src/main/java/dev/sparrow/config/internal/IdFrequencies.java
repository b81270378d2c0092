package dev.sparrow.config.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * How often a table's ids come, as the distinct ids that so many random draws from the input hold. A batch's rows, a
 * cache's misses and the new rows of a step all follow from this one curve. Plans rest on it, so its arithmetic is strict.
 *
 * @param draws the ids of one pass over the input, repeats included
 * @param logDistinct the logarithm of the distinct ids in 1, 2, 4 and so on draws, and last in all of them
 * @param repeatChance that two draws are the same id
 */
public record IdFrequencies(double draws, List<Double> logDistinct, double repeatChance) {
    private static final double LOG_TWO = StrictMath.log(2);

    /** The ids of a pass over a log that has not been seen: so many, or so many for each distinct one. */
    private static final double USUAL_DRAWS = 1 << 24;

    private static final double USUAL_DRAWS_PER_ID = 16;

    /** From an estimate of the distinct ids in so many draws, which is made to rise, and never faster than the draws. */
    public static IdFrequencies of(double draws, DoubleUnaryOperator distinctIn, double repeatChance) {
        List<Double> curve = new ArrayList<>(List.of(0.0));
        double all = Math.max(2, draws);
        double distinct = 1;
        for (double before = 1; before < all; before *= 2) {
            double now = Math.min(all, 2 * before);
            distinct = Math.clamp(distinctIn.applyAsDouble(now), distinct, distinct * (now / before));
            curve.add(StrictMath.log(distinct));
        }
        return new IdFrequencies(all, List.copyOf(curve), repeatChance);
    }

    /** Of ids whose chances fall with this power of their rank. At 0 they are even. */
    public static IdFrequencies ofPowerLaw(double ids, double skew) {
        var law = new PowerLaw(Math.max(1, ids), skew);
        return of(Math.max(USUAL_DRAWS, USUAL_DRAWS_PER_ID * ids), law::distinctIn, law.repeatChance());
    }

    /** More draws than the input has find no other id. */
    public double distinctIn(double someDraws) {
        if (someDraws <= 1) {
            return someDraws;
        }
        double at = StrictMath.log(Math.min(someDraws, draws));
        int point = Math.min(logDistinct.size() - 2, (int) (at / LOG_TWO));
        return StrictMath.exp(logDistinct.get(point) + exponentAfter(point) * (at - logDraws(point)));
    }

    /** The fewest draws that hold so many distinct ids, or all draws if the input has no more. */
    public double drawsFor(double ids) {
        double wanted = StrictMath.log(Math.max(1, ids));
        for (int point = 0; point < logDistinct.size() - 1; point++) {
            if (logDistinct.get(point + 1) > wanted) {
                return StrictMath.exp(logDraws(point) + (wanted - logDistinct.get(point)) / exponentAfter(point));
            }
        }
        return draws;
    }

    /** The curve is a power of the draws from each point to the next. */
    private double exponentAfter(int point) {
        double width = logDraws(point + 1) - logDraws(point);
        return width > 0 ? (logDistinct.get(point + 1) - logDistinct.get(point)) / width : 0;
    }

    private double logDraws(int point) {
        return point == logDistinct.size() - 1 ? StrictMath.log(draws) : point * LOG_TWO;
    }
}
