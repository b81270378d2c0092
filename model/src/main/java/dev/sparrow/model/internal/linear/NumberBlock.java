package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The weights of some numbers, and a bias, which take Newton's step together. One at a time, they would never find the small
 * difference of two columns that rise and fall together.
 */
final class NumberBlock {
    /** A step's cost for each input follows this. */
    static final int MOST_NUMBERS = 128;

    private static final double BIAS_PENALTY = 1e-3;

    /** The curvature holds only nearby. These bound what a step does to the logits, on average and at most. */
    private static final double USUAL_CHANGE = 1;

    private static final double LARGEST_CHANGE = 5;

    /** After the first few steps it changes slowly, and it costs more than all the rest. */
    private static final int STEPS_ON_ONE_CURVATURE = 5;

    private final EncodedRows rows;
    private final int first;
    private final List<Penalty> penalties;

    /** The numbers, and last the bias. */
    private final double[] weights;

    /** Its lower half. */
    private double[][] curvature = {};

    private int steps;

    /** It has a number for each penalty, from {@code first} on. */
    NumberBlock(EncodedRows rows, int first, List<Penalty> penalties) {
        this.rows = rows;
        this.first = first;
        this.penalties = penalties;
        weights = new double[penalties.size() + 1];
    }

    DoubleStream numberWeights() {
        return Arrays.stream(weights, 0, penalties.size());
    }

    double bias() {
        return weights[penalties.size()];
    }

    void addTo(float[] logits) {
        for (int row = 0; row < logits.length; row++) {
            logits[row] += (float) product(row, weights);
        }
    }

    /** Returns the weights' cost in log evidence. */
    double step(Residuals residuals) {
        int numbers = penalties.size();
        boolean renews = steps < STEPS_ON_ONE_CURVATURE || steps % STEPS_ON_ONE_CURVATURE == 0;
        steps++;
        curvature = renews ? new double[weights.length][weights.length] : curvature;
        double[] slope = new double[weights.length];
        double[] inputs = new double[weights.length];
        inputs[numbers] = 1;
        for (int row = 0; row < residuals.size(); row++) {
            for (int i = 0; i < numbers; i++) {
                inputs[i] = rows.number(row, first + i);
            }
            addScaled(residuals.slopes[row], inputs, slope, weights.length);
            for (int i = 0; renews && i <= numbers; i++) {
                addScaled(residuals.bends[row] * inputs[i], inputs, curvature[i], i + 1);
            }
        }
        double[] own = new double[weights.length];
        for (int i = 0; i <= numbers; i++) {
            own[i] = i < numbers ? penalties.get(i).value() : BIAS_PENALTY;
            slope[i] += own[i] * weights[i];
        }
        var system = new Cholesky(curvature, own);
        descend(residuals, system.solve(slope));
        double cost = system.logDeterminant();
        for (int i = 0; i <= numbers; i++) {
            cost += own[i] * weights[i] * weights[i] - StrictMath.log(own[i]);
            if (i < numbers) {
                penalties.get(i).observe(Math.max(0, 1 - own[i] * system.inverseDiagonal(i)), weights[i] * weights[i]);
            }
        }
        return cost / 2;
    }

    private void descend(Residuals residuals, double[] direction) {
        float[] changes = new float[residuals.size()];
        double squares = 0;
        double largest = 0;
        for (int row = 0; row < changes.length; row++) {
            double change = product(row, direction);
            changes[row] = (float) change;
            squares += change * change;
            largest = Math.max(largest, Math.abs(change));
        }
        double usual = Math.sqrt(squares / Math.max(1, changes.length));
        double length = -1 / Math.max(1, Math.max(usual / USUAL_CHANGE, largest / LARGEST_CHANGE));
        addScaled(length, direction, weights, weights.length);
        for (int row = 0; row < changes.length; row++) {
            residuals.shift(row, (float) (length * changes[row]));
        }
    }

    private double product(int row, double[] vector) {
        int numbers = vector.length - 1;
        double sum = vector[numbers];
        for (int i = 0; i < numbers; i++) {
            sum += vector[i] * rows.number(row, first + i);
        }
        return sum;
    }

    private static void addScaled(double factor, double[] terms, double[] sums, int count) {
        for (int i = 0; factor != 0 && i < count; i++) {
            sums[i] += factor * terms[i];
        }
    }
}
