package dev.sparrow.model.internal.ensemble;

import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.linear.Parallel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Shares for some models' logits. They are the mean of all mixes, each weighed by its likelihood on the validation rows. So few
 * rows give about equal shares, where the best mix would be one model that was lucky.
 */
final class Blend {
    private static final int STEPS = 8;

    /** A model with less is not worth its time in scoring. */
    private static final double LEAST_SHARE = 0.08;

    private Blend() {}

    /** Each model has a logit for every row, and a doubt: the log-likelihood that all of the logit would cost it. */
    static double[] shares(Examples examples, List<float[]> logits, double[] doubts, Parallel parallel) {
        List<double[]> mixes = new ArrayList<>();
        addMixes(new double[logits.size()], 0, STEPS, mixes);
        List<Double> losses = parallel.map(
                mixes,
                mix -> examples.validationLoss(row -> logit(logits, mix, row))
                        + IntStream.range(0, mix.length)
                                .mapToDouble(model -> mix[model] * doubts[model])
                                .sum());
        double least = Collections.min(losses);
        double[] shares = new double[logits.size()];
        for (int at = 0; at < mixes.size(); at++) {
            double likelihood = StrictMath.exp(least - losses.get(at));
            for (int model = 0; model < shares.length; model++) {
                shares[model] += likelihood * mixes.get(at)[model];
            }
        }
        return normalized(DoubleStream.of(normalized(shares))
                .map(share -> share < LEAST_SHARE ? 0 : share)
                .toArray());
    }

    static double logit(List<float[]> logits, double[] shares, int row) {
        double sum = 0;
        for (int model = 0; model < shares.length; model++) {
            sum += shares[model] * logits.get(model)[row];
        }
        return sum;
    }

    private static void addMixes(double[] mix, int model, int stepsLeft, List<double[]> mixes) {
        boolean isLast = model == mix.length - 1;
        for (int steps = isLast ? stepsLeft : 0; steps <= stepsLeft; steps++) {
            mix[model] = (double) steps / STEPS;
            if (isLast) {
                mixes.add(mix.clone());
            } else {
                addMixes(mix, model + 1, stepsLeft - steps, mixes);
            }
        }
    }

    private static double[] normalized(double[] shares) {
        double sum = DoubleStream.of(shares).sum();
        return DoubleStream.of(shares).map(share -> share / sum).toArray();
    }
}
