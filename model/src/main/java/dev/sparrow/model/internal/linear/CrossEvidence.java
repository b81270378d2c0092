package dev.sparrow.model.internal.linear;

/** What a regression would gain in log evidence from a cross, split by one more term. For one thread. */
final class CrossEvidence {
    /** {@code penalty} is the one that gains most. */
    record Gain(double logEvidence, double penalty) {}

    private static final double[] PENALTIES = {2, 8, 32, 128};

    /** The logarithm is dear, so it is taken of a product once that nears the largest double. */
    private static final double LARGE = 1e200;

    private final CrossCells cells;
    private final int[] ends;
    private final float[] slopes;
    private final float[] bends;

    /** A row counts for less the more of it the regression can already explain, which {@code variances} says. */
    CrossEvidence(CrossCells cells, Residuals residuals, float[] variances) {
        this.cells = cells;
        ends = cells.endsBefore(residuals.size());
        slopes = new float[cells.rows().length];
        bends = new float[slopes.length];
        for (int cell = 0; cell < ends.length; cell++) {
            for (int use = cells.starts()[cell]; use < ends[cell]; use++) {
                int row = cells.rows()[use];
                float value = cells.value(use);
                slopes[use] = value * residuals.slopes[row];
                bends[use] = value * value * residuals.bends[row] / (1 + residuals.bends[row] * variances[row]);
            }
        }
    }

    Gain with(CodedTerm term) {
        int[] codes = term.codes();
        int[] rows = cells.rows();
        float[] sums = new float[2 * term.values()];
        int[] met = new int[term.values() + 1];
        double[] gains = new double[PENALTIES.length];
        double[] products = {1, 1, 1, 1};
        for (int cell = 0; cell < ends.length; cell++) {
            int count = 0;
            for (int use = cells.starts()[cell]; use < ends[cell]; use++) {
                int code = codes[rows[use]];
                met[count] = code;
                count += sums[2 * code + 1] == 0 ? 1 : 0;
                sums[2 * code] += slopes[use];
                sums[2 * code + 1] += bends[use] + Float.MIN_NORMAL;
            }
            for (int at = 0; at < count; at++) {
                add(sums[2 * met[at]], sums[2 * met[at] + 1], gains, products);
                sums[2 * met[at]] = 0;
                sums[2 * met[at] + 1] = 0;
            }
        }
        takeLogarithms(gains, products);
        int best = 0;
        for (int at = 1; at < gains.length; at++) {
            best = gains[at] > gains[best] ? at : best;
        }
        return new Gain(gains[best] / 2, PENALTIES[best]);
    }

    private static void add(double slope, double bend, double[] gains, double[] products) {
        for (int at = 0; at < PENALTIES.length; at++) {
            gains[at] += slope * slope / (bend + PENALTIES[at]);
            products[at] *= 1 + bend / PENALTIES[at];
        }
        if (products[0] > LARGE) {
            takeLogarithms(gains, products);
        }
    }

    private static void takeLogarithms(double[] gains, double[] products) {
        for (int at = 0; at < gains.length; at++) {
            gains[at] -= StrictMath.log(products[at]);
            products[at] = 1;
        }
    }
}
