package dev.sparrow.runtime.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The baseline that a careful person would fit: told each column's type, on all rows, and solved to the end. Ids are
 * one-hot. A number comes standardized, as it is and as its logarithm. The L2 penalty is chosen on a fifth of the rows.
 */
final class LogisticRegression {
    private static final double[] PENALTIES = {30, 10, 3, 1, 0.3};
    private static final double OUTLIER = 6;

    private record Key(int column, char kind, int id) {}

    private static final Key BIAS = new Key(-1, 'b', 0);

    /** A weight, and the rows in which its input is not zero. */
    private static final class Feature {
        final IntStream.Builder rowBuilder = IntStream.builder();
        final DoubleStream.Builder valueBuilder = DoubleStream.builder();
        int[] rows;
        double[] values;
        double weight;
    }

    private final List<DoubleUnaryOperator> plain = new ArrayList<>();
    private final List<DoubleUnaryOperator> logged = new ArrayList<>();
    private final Map<Key, Feature> features = new LinkedHashMap<>();
    private final double[] labels;
    private final double[] logits;

    LogisticRegression(List<KnownLog.Row> rows) {
        for (int column = 0; column < rows.getFirst().cells().size(); column++) {
            plain.add(standardizer(rows, column, x -> x));
            logged.add(standardizer(rows, column, x -> Math.copySign(Math.log1p(Math.abs(x)), x)));
        }
        labels = rows.stream().mapToDouble(row -> row.positive() ? 1 : 0).toArray();
        logits = new double[labels.length];
        IntStream.range(0, rows.size())
                .forEach(row -> forEachInput(rows.get(row), (key, value) -> {
                    Feature feature = features.computeIfAbsent(key, _ -> new Feature());
                    feature.rowBuilder.add(row);
                    feature.valueBuilder.add(value);
                }));
        for (Feature feature : features.values()) {
            feature.rows = feature.rowBuilder.build().toArray();
            feature.values = feature.valueBuilder.build().toArray();
        }
        double rate = Arrays.stream(labels).average().orElseThrow();
        move(features.get(BIAS), Math.log(rate / (1 - rate)));
        solve(bestPenalty(), 30, false);
    }

    double logLoss(List<KnownLog.Row> rows) {
        return rows.stream()
                .mapToDouble(row -> loss(logit(row), row.positive()))
                .average()
                .orElseThrow();
    }

    private double bestPenalty() {
        double best = PENALTIES[0];
        double leastLoss = Double.POSITIVE_INFINITY;
        for (double penalty : PENALTIES) {
            solve(penalty, 10, true);
            double loss = IntStream.range(0, labels.length)
                    .filter(LogisticRegression::validates)
                    .mapToDouble(row -> loss(logits[row], labels[row] > 0))
                    .sum();
            best = loss < leastLoss ? penalty : best;
            leastLoss = Math.min(loss, leastLoss);
        }
        return best;
    }

    /** Newton's step for one weight at a time. */
    private void solve(double penalty, int sweeps, boolean sparesRows) {
        for (int sweep = 0; sweep < sweeps; sweep++) {
            features.forEach((key, feature) -> {
                double curvature = key.equals(BIAS) ? 1e-9 : penalty;
                double gradient = curvature * feature.weight;
                for (int i = 0; i < feature.rows.length; i++) {
                    int row = feature.rows[i];
                    double value = sparesRows && validates(row) ? 0 : feature.values[i];
                    double score = KnownLog.sigmoid(logits[row]);
                    gradient += (score - labels[row]) * value;
                    curvature += score * (1 - score) * value * value;
                }
                move(feature, Math.clamp(-gradient / curvature, -1, 1));
            });
        }
    }

    private void move(Feature feature, double step) {
        feature.weight += step;
        for (int i = 0; i < feature.rows.length; i++) {
            logits[feature.rows[i]] += step * feature.values[i];
        }
    }

    private double logit(KnownLog.Row row) {
        double[] sum = {0};
        forEachInput(row, (key, value) -> sum[0] += features.containsKey(key) ? features.get(key).weight * value : 0);
        return sum[0];
    }

    private void forEachInput(KnownLog.Row row, ObjDoubleConsumer<Key> input) {
        input.accept(BIAS, 1);
        for (int column = 0; column < row.cells().size(); column++) {
            Cause.Cell cell = row.cells().get(column);
            for (int id : cell.ids()) {
                input.accept(new Key(column, 'i', id), 1);
            }
            if (!Double.isNaN(cell.number())) {
                input.accept(new Key(column, 'x', 0), plain.get(column).applyAsDouble(cell.number()));
                input.accept(new Key(column, 'l', 0), logged.get(column).applyAsDouble(cell.number()));
            } else if (cell.text().isEmpty()) {
                input.accept(new Key(column, 'm', 0), 1);
            }
        }
    }

    private static DoubleUnaryOperator standardizer(
            List<KnownLog.Row> rows, int column, DoubleUnaryOperator transform) {
        double[] values = rows.stream()
                .mapToDouble(row -> row.cells().get(column).number())
                .filter(x -> !Double.isNaN(x))
                .map(transform)
                .toArray();
        double mean = Arrays.stream(values).average().orElse(0);
        double variance = Arrays.stream(values)
                .map(x -> (x - mean) * (x - mean))
                .average()
                .orElse(0);
        double deviation = variance > 0 ? Math.sqrt(variance) : 1;
        return x -> Math.clamp((transform.applyAsDouble(x) - mean) / deviation, -OUTLIER, OUTLIER);
    }

    private static boolean validates(int row) {
        return row % 5 == 0;
    }

    private static double loss(double logit, boolean positive) {
        return Math.log1p(Math.exp(positive ? -logit : logit));
    }
}
