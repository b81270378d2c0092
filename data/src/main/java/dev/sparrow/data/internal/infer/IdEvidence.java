package dev.sparrow.data.internal.infer;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Tells ids from amounts among whole numbers, by the label. Both may have a rate for each value. But neighbouring amounts have
 * rates that are alike, and neighbouring ids do not. The order in which rows are added changes nothing.
 */
final class IdEvidence {
    enum Verdict {
        /** Each value has a rate of its own, and its size says nothing. */
        IDS,
        /** Each has a rate of its own, but its size may say something too. */
        BOTH,
        UNKNOWN
    }

    /** Fewer values cannot show that they have no order. */
    private static final int FEWEST_VALUES = 10;

    /** In standard errors. */
    private static final double CLEAR = 5;

    private static final double TREND = 3;

    /** Of a value's own variance: the most that an id may share with its neighbour. */
    private static final double ALIKE = 0.5;

    private static final double ALL_OF_THE_LABEL = 0.95;

    /** A trend is looked for among the neighbours within this part of all values. */
    private static final int WINDOWS = 8;

    /** By class, so that a rare one is all there. */
    private final CellSample[] samples;

    IdEvidence(int capacity) {
        samples = new CellSample[] {new CellSample(capacity), new CellSample(capacity)};
    }

    void add(double value, int group, byte level) {
        samples[group].add((long) value, level);
    }

    Verdict verdict() {
        Rates rates = Rates.of(samples[0].values(), samples[1].values());
        int values = rates.means.length;
        if (IntStream.of(rates.rows).filter(rows -> rows > 1).count() < FEWEST_VALUES) {
            return Verdict.UNKNOWN;
        }
        Estimate own = rates.ownVariance();
        Estimate next = rates.covarianceWithin(1);
        // A label that follows from the value, or goes up and down with it, shows a pattern in the numbers.
        boolean isPattern =
                own.value > ALL_OF_THE_LABEL * rates.centre * (1 - rates.centre) || next.value < -TREND * next.error;
        if (isPattern || !(own.value - Math.max(0, next.value) > CLEAR * own.error)) {
            return Verdict.UNKNOWN;
        }
        Estimate near = rates.covarianceWithin(Math.max(1, values / WINDOWS));
        return next.value + next.error < ALIKE * own.value && near.value < TREND * near.error
                ? Verdict.IDS
                : Verdict.BOTH;
    }

    /** The error is that which it would have if the truth were 0. */
    private record Estimate(double value, double error) {}

    /** For each value in order: its rows, and its share of positives, less the mean of all values' shares. */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    private record Rates(int[] rows, double[] means, double centre) {
        static Rates of(long[] negatives, long[] positives) {
            long[] values = LongStream.concat(LongStream.of(negatives), LongStream.of(positives))
                    .sorted()
                    .distinct()
                    .toArray();
            int[] rows = new int[values.length];
            double[] means = new double[values.length];
            LongStream.of(negatives).forEach(value -> rows[Arrays.binarySearch(values, value)]++);
            LongStream.of(positives)
                    .mapToInt(value -> Arrays.binarySearch(values, value))
                    .forEach(at -> {
                        rows[at]++;
                        means[at]++;
                    });
            Arrays.setAll(means, at -> means[at] / rows[at]);
            double centre = IntStream.range(0, rows.length)
                            .mapToDouble(at -> weightOf(rows[at]) * means[at])
                            .sum()
                    / IntStream.of(rows).mapToDouble(Rates::weightOf).sum();
            Arrays.setAll(means, at -> means[at] - centre);
            return new Rates(rows, means, centre);
        }

        /** A value counts by its rows until its rate is fairly sure. */
        static double weightOf(int rows) {
            return rows / (rows + 20.0);
        }

        /** From each two rows of one value. */
        Estimate ownVariance() {
            double sum = 0;
            double weights = 0;
            double noise = 0;
            double variance = centre * (1 - centre);
            for (int at = 0; at < rows.length; at++) {
                double n = rows[at];
                if (n > 1) {
                    double rate = means[at] + centre;
                    double weight = weightOf(rows[at]) * weightOf(rows[at] - 1);
                    sum += weight * (means[at] * means[at] - rate * (1 - rate) / (n - 1));
                    weights += weight;
                    noise += weight * weight * 2 * variance * variance / (n * (n - 1));
                }
            }
            return new Estimate(sum / weights, Math.sqrt(noise) / weights);
        }

        /** Between values that are up to so many places apart. */
        Estimate covarianceWithin(int places) {
            double sum = 0;
            double weights = 0;
            double noise = 0;
            double[] window = new double[3];
            for (int at = 0; at < rows.length; at++) {
                double weight = weightOf(rows[at]);
                double term = weight * means[at];
                sum += term * window[0];
                weights += weight * window[1];
                noise += term * term * Math.max(0, window[2]);
                slide(window, at, 1);
                if (at >= places) {
                    slide(window, at - places, -1);
                }
            }
            return new Estimate(sum / weights, Math.sqrt(noise) / weights);
        }

        private void slide(double[] window, int at, int sign) {
            double weight = weightOf(rows[at]);
            window[0] += sign * weight * means[at];
            window[1] += sign * weight;
            window[2] += sign * weight * weight * means[at] * means[at];
        }
    }
}
