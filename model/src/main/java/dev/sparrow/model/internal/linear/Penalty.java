package dev.sparrow.model.internal.linear;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The L2 penalty of a group of weights, learnt by MacKay's evidence rule, so that no rows are spent on tuning. */
final class Penalty {
    private static final double FIRST = 4;

    /** How many groups a prior's own belief is worth. */
    private static final double PRIOR_GROUPS = 8;

    private final Prior prior;
    private double value;
    private double determined;
    private double squares;

    Penalty(Prior prior, double first) {
        this.prior = prior;
        value = first;
    }

    /** Very many columns must not start with the room to learn a log by heart. */
    static double firstAmong(int groups) {
        return Math.max(FIRST, groups / PRIOR_GROUPS);
    }

    void multiply(double factor) {
        value *= factor;
    }

    double value() {
        return value;
    }

    /** {@code weights} counts each weight by how much of it the log, and not the penalty, has decided. */
    void observe(double weights, double sumOfSquares) {
        determined = weights;
        squares = sumOfSquares;
    }

    /** Groups with the same prior learn it from each other, so that among hundreds of columns of noise, one more is taken for noise too. */
    static void update(List<Penalty> all) {
        Map<Prior, Double> groups = new HashMap<>();
        Map<Prior, Double> sums = new HashMap<>();
        for (Penalty penalty : all) {
            if (penalty.determined > 0) {
                groups.merge(penalty.prior, 1.0, Double::sum);
                sums.merge(penalty.prior, penalty.value, Double::sum);
            }
        }
        for (Penalty penalty : all) {
            Prior prior = penalty.prior;
            double usual = (sums.getOrDefault(prior, 0.0) + PRIOR_GROUPS * prior.penalty())
                    / (groups.getOrDefault(prior, 0.0) + PRIOR_GROUPS);
            penalty.value = (penalty.determined + prior.count()) / (penalty.squares + prior.count() / usual);
        }
    }
}
