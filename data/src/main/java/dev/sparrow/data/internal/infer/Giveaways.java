package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Wording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Finds columns that alone almost tell the label, such as the time of a click. Such a column is rarely known when scoring. */
final class Giveaways {
    private static final int MOST_ROWS = 4096;
    private static final int MOST_CELLS = 1 << 17;
    private static final int FEWEST_OF_A_CLASS = 20;
    private static final double SUSPECT_AUC = 0.99;

    private final List<ColumnSample> columns;
    private final long stride;
    private final List<String> labels = new ArrayList<>();
    private final List<long[]> ids = new ArrayList<>();
    private final List<double[]> numbers = new ArrayList<>();
    private long seen;

    Giveaways(List<ColumnSample> columns, long sampledRows) {
        this.columns = columns;
        // An odd stride keeps both classes of a log in which they alternate.
        stride = Math.ceilDiv(sampledRows, Math.min(MOST_ROWS, MOST_CELLS / (columns.size() + 1))) | 1;
    }

    void addLastCells(String label) {
        if (seen++ % stride == 0) {
            labels.add(label);
            ids.add(columns.stream().mapToLong(ColumnSample::lastId).toArray());
            numbers.add(columns.stream().mapToDouble(ColumnSample::lastNumber).toArray());
        }
    }

    Optional<String> warning(ColumnSample sample, boolean isNumber, String positive) {
        int column = columns.indexOf(sample);
        boolean[] positives = new boolean[labels.size()];
        IntStream.range(0, positives.length)
                .forEach(row -> positives[row] = labels.get(row).equals(positive));
        double auc = auc(positives, rateAmongOthers(column, positives));
        if (isNumber) {
            double bySize = auc(positives, row -> numbers.get(row)[column]);
            auc = Math.max(auc, Math.max(bySize, 1 - bySize));
        }
        return auc < SUSPECT_AUC
                ? Optional.empty()
                : Optional.of(Wording.format(
                        "Warning: the column %s alone almost gives away the label (AUC %.3f on a sample). If it is not known when you score, set %s = ignore.",
                        Wording.quote(sample.name()), auc, Wording.key("data", "features", sample.name(), "kind")));
    }

    /** The positive rate of the other rows with a row's value. Its own label is left out, or every unique id would look telling. */
    private IntToDoubleFunction rateAmongOthers(int column, boolean[] positives) {
        Map<Long, int[]> counts = new HashMap<>();
        int[][] byRow = new int[positives.length][];
        for (int row = 0; row < positives.length; row++) {
            byRow[row] = counts.computeIfAbsent(ids.get(row)[column], _ -> new int[2]);
            byRow[row][0]++;
            byRow[row][1] += positives[row] ? 1 : 0;
        }
        return row -> (byRow[row][1] - (positives[row] ? 1 : 0) + 0.5) / byRow[row][0];
    }

    /** One half if either class is too small to tell. */
    private static double auc(boolean[] positives, IntToDoubleFunction score) {
        double[] high = sorted(positives, true, score);
        double[] low = sorted(positives, false, score);
        if (Math.min(high.length, low.length) < FEWEST_OF_A_CLASS) {
            return 0.5;
        }
        double pairs = 0;
        int below = 0;
        int notAbove = 0;
        for (double value : high) {
            while (below < low.length && Double.compare(low[below], value) < 0) {
                below++;
            }
            while (notAbove < low.length && Double.compare(low[notAbove], value) <= 0) {
                notAbove++;
            }
            pairs += (below + notAbove) / 2.0;
        }
        return pairs / high.length / low.length;
    }

    private static double[] sorted(boolean[] positives, boolean wanted, IntToDoubleFunction score) {
        double[] scores = IntStream.range(0, positives.length)
                .filter(row -> positives[row] == wanted)
                .mapToDouble(score)
                .toArray();
        Arrays.sort(scores);
        return scores;
    }
}
