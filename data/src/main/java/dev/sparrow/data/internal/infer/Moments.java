package dev.sparrow.data.internal.infer;

import java.util.Arrays;

/** The shape of a sample of numbers. */
record Moments(double mean, double deviation, double skewness, double kurtosis) {
    /** Up to one value in this many, at each end, may be an outlier. */
    private static final int TAIL = 200;

    private static final int FEWEST_FOR_OUTLIERS = 20;

    /** An outlier is further from the other values than this many times their span. */
    private static final double FENCE = 3;

    /** The values ascend, and there is at least one. */
    static Moments of(double[] sorted) {
        if (sorted[0] == sorted[sorted.length - 1]) {
            return new Moments(sorted[0], 0, 0, 0);
        }
        // Dividing by the largest size first keeps the powers of huge values finite.
        double unit = Math.max(Double.MIN_NORMAL, Math.max(-sorted[0], sorted[sorted.length - 1]));
        double sum = 0;
        for (double value : sorted) {
            sum += value / unit - sorted[0] / unit;
        }
        double mean = sorted[0] / unit + sum / sorted.length;
        double second = 0;
        double third = 0;
        double fourth = 0;
        for (double value : sorted) {
            double off = value / unit - mean;
            second += off * off;
            third += off * off * off;
            fourth += off * off * off * off;
        }
        double variance = second / sorted.length;
        double deviation = Math.sqrt(variance);
        return new Moments(mean * unit, deviation * unit, third / second / deviation, fourth / second / variance);
    }

    /** Leaves out a few wild values, which would squeeze all others together. */
    static Moments withoutOutliers(double[] sorted) {
        int tail = sorted.length < FEWEST_FOR_OUTLIERS ? 0 : Math.ceilDiv(sorted.length, TAIL);
        double low = sorted[tail];
        double high = sorted[sorted.length - 1 - tail];
        double margin = low == high ? Double.POSITIVE_INFINITY : FENCE * (high - low);
        int from = 0;
        int to = sorted.length;
        while (sorted[from] < low - margin) {
            from++;
        }
        while (sorted[to - 1] > high + margin) {
            to--;
        }
        return of(Arrays.copyOfRange(sorted, from, to));
    }

    /** 0 for a normal or a flatter distribution, and more for a skewed or heavy-tailed one, as in the Jarque-Bera test. */
    double tailWeight() {
        double excess = Math.max(0, kurtosis - 3);
        return skewness * skewness + excess * excess / 4;
    }
}
