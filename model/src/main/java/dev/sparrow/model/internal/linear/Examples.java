package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.schema.Schema;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The rows that an ensemble is fitted to, all in memory: first the training rows, and then the validation rows.
 *
 * @param weights what each row counts for
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record Examples(Schema schema, EncodedRows rows, int training, float[] weights) {
    /** Each row's own weight is multiplied by its factor. */
    public static Examples of(Schema schema, EncodedRows rows, int training, IntToDoubleFunction factor) {
        double[] given = IntStream.range(0, rows.size())
                .mapToDouble(row -> rows.labelWeight(row, 0) * factor.applyAsDouble(row))
                .toArray();
        double scale = scaleOf(rows, Arrays.copyOf(given, training));
        float[] weights = new float[given.length];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = (float) (scale * given[row]);
        }
        return new Examples(schema, rows, training, weights);
    }

    public Examples with(Schema other) {
        return new Examples(other, rows, training, weights);
    }

    public int size() {
        return weights.length;
    }

    public boolean isPositive(int row) {
        return rows.label(row, 0) > 0;
    }

    /** The summed log loss of the validation rows, given a logit for every row. */
    public double validationLoss(IntToDoubleFunction logit) {
        double sum = 0;
        for (int row = training; row < size(); row++) {
            sum += weights[row] * BinaryMetrics.loss(logit.applyAsDouble(row), isPositive(row));
        }
        return sum;
    }

    /** Makes the weights of the class with fewer rows add up to the rows that they are worth, whatever their unit. */
    private static double scaleOf(EncodedRows rows, double[] weights) {
        double[] sums = new double[2];
        double[] squares = new double[2];
        int positives = 0;
        for (int row = 0; row < weights.length; row++) {
            int side = rows.label(row, 0) > 0 ? 1 : 0;
            sums[side] += weights[row];
            squares[side] += weights[row] * weights[row];
            positives += side;
        }
        int rarer = 2 * positives < weights.length ? 1 : 0;
        return squares[rarer] > 0 ? sums[rarer] / squares[rarer] : 1;
    }
}
