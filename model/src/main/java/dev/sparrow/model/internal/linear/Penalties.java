package dev.sparrow.model.internal.linear;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The L2 penalty of each group of weights, learnt by MacKay's evidence rule. Groups with the same {@link Prior} learn it from
 * each other, so that among hundreds of columns of noise, one more is taken for noise too.
 */
final class Penalties {
    private static final double FIRST_PENALTY = 4;
    /** How many groups a prior's own belief is worth. */
    private static final double PRIOR_GROUPS = 8;

    private final List<Prior> priors;
    private final double[] penalties;
    private final double[] determined;
    private final double[] squares;

    Penalties(List<Prior> priors) {
        this.priors = priors;
        penalties = new double[priors.size()];
        determined = new double[penalties.length];
        squares = new double[penalties.length];
        // Very many columns must not start with the room to learn a log by heart.
        Arrays.fill(penalties, Math.max(FIRST_PENALTY, penalties.length / PRIOR_GROUPS));
    }

    double of(int group) {
        return penalties[group];
    }

    /** Counts a weight that lies so far from its centre. {@code share} says how much of it the log, and not the penalty, has decided. */
    void observe(int group, double departure, double share) {
        determined[group] += share;
        squares[group] += departure * departure;
    }

    void forget() {
        Arrays.fill(determined, 0);
        Arrays.fill(squares, 0);
    }

    /** From what was observed. The groups from {@code firstTable} on are tables. */
    void update(int firstTable) {
        Map<Prior, Double> groups = new HashMap<>();
        Map<Prior, Double> sums = new HashMap<>();
        for (int group = 0; group < penalties.length; group++) {
            if (determined[group] > 0) {
                groups.merge(priors.get(group), 1.0, Double::sum);
                sums.merge(priors.get(group), penalties[group], Double::sum);
            }
        }
        for (int group = 0; group < penalties.length; group++) {
            Prior prior = priors.get(group);
            double usual = (sums.getOrDefault(prior, 0.0) + PRIOR_GROUPS * prior.penalty())
                    / (groups.getOrDefault(prior, 0.0) + PRIOR_GROUPS);
            // What all rows of a table have in common is the bias's to explain.
            double own = determined[group] - (group < firstTable ? 0 : Math.min(1, determined[group] / 2));
            penalties[group] = (own + prior.count()) / (squares[group] + prior.count() / usual);
        }
    }
}
