package dev.sparrow.model.internal.linear;

import java.util.Arrays;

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

    private final int first;
    /** The numbers, and last the bias. */
    private final int size;

    private final double[] weights;
    private final double[] centres;
    /** The earlier chunks' loss is taken as {@code w'(curvature)w / 2 - pull'w}. The matrix is kept as its lower half. */
    private double[][] pastCurvature;

    private final double[] pastPull;

    /** The block's numbers start at {@code first}. It takes over the centres, with the bias last. */
    NumberBlock(int first, double[] centres) {
        this.first = first;
        this.centres = centres;
        size = centres.length;
        weights = centres.clone();
        pastCurvature = new double[size][size];
        pastPull = new double[size];
    }

    double weight(int number) {
        return weights[number - first];
    }

    double bias() {
        return weights[size - 1];
    }

    void addTo(Chunk chunk, Residuals residuals) {
        for (int example = 0; example < chunk.size(); example++) {
            residuals.shift(example, (float) product(chunk, example, weights));
        }
    }

    /** The last step of a chunk keeps what it saw. Returns the weights' cost in log evidence. */
    double step(Chunk chunk, Residuals residuals, Penalties penalties, boolean last) {
        double[][] curvature = Arrays.stream(pastCurvature).map(double[]::clone).toArray(double[][]::new);
        double[] slope = times(pastCurvature, weights);
        double[] inputs = new double[size];
        inputs[size - 1] = 1;
        for (int example = 0; example < chunk.size(); example++) {
            for (int i = 0; i < size - 1; i++) {
                inputs[i] = chunk.number(example, first + i);
            }
            for (int i = 0; i < size; i++) {
                slope[i] += residuals.slopes[example] * inputs[i];
                addScaled(residuals.bends[example] * inputs[i], inputs, curvature[i], i + 1);
            }
        }
        double[] own = new double[size];
        for (int i = 0; i < size; i++) {
            own[i] = i < size - 1 ? penalties.of(first + i) : BIAS_PENALTY;
            slope[i] += own[i] * (weights[i] - centres[i]) - pastPull[i];
        }
        var system = new Cholesky(curvature, own);
        descend(chunk, residuals, system.solve(slope));
        double cost = system.logDeterminant();
        double[] pull = times(curvature, weights);
        for (int i = 0; i < size; i++) {
            double departure = weights[i] - centres[i];
            cost += own[i] * departure * departure - StrictMath.log(own[i]);
            pull[i] += own[i] * departure;
            if (i < size - 1) {
                penalties.observe(first + i, departure, Math.max(0, 1 - own[i] * system.inverseDiagonal(i)));
            }
        }
        if (last) {
            pastCurvature = curvature;
            System.arraycopy(pull, 0, pastPull, 0, size);
        }
        return cost / 2;
    }

    private void descend(Chunk chunk, Residuals residuals, double[] direction) {
        float[] changes = new float[chunk.size()];
        double squares = 0;
        double largest = 0;
        for (int example = 0; example < changes.length; example++) {
            double change = product(chunk, example, direction);
            changes[example] = (float) change;
            squares += change * change;
            largest = Math.max(largest, Math.abs(change));
        }
        double usual = Math.sqrt(squares / Math.max(1, changes.length));
        double length = -1 / Math.max(1, Math.max(usual / USUAL_CHANGE, largest / LARGEST_CHANGE));
        addScaled(length, direction, weights, size);
        for (int example = 0; example < changes.length; example++) {
            residuals.shift(example, (float) (length * changes[example]));
        }
    }

    private double product(Chunk chunk, int example, double[] vector) {
        double sum = vector[size - 1];
        for (int i = 0; i < size - 1; i++) {
            sum += vector[i] * chunk.number(example, first + i);
        }
        return sum;
    }

    private static void addScaled(double factor, double[] terms, double[] sums, int count) {
        for (int i = 0; factor != 0 && i < count; i++) {
            sums[i] += factor * terms[i];
        }
    }

    private static double[] times(double[][] lowerHalf, double[] vector) {
        double[] product = new double[vector.length];
        for (int i = 0; i < vector.length; i++) {
            for (int j = 0; j < vector.length; j++) {
                product[i] += lowerHalf[Math.max(i, j)][Math.min(i, j)] * vector[j];
            }
        }
        return product;
    }
}
