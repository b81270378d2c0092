package dev.sparrow.data.internal.duplicates;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The columns' hashes in a sample of rows, which tell how often two rows are equal by chance. */
final class Marginals {
    private static final double NEARLY_ALL = 0.98;
    private static final int MANY_VALUES = 100;

    /**
     * The probability that two rows have the same features.
     *
     * @param independent if the columns are
     * @param dependent if those that follow from the most varied one, as a user's age does from the user, add nothing
     */
    record Chance(double independent, double dependent) {}

    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared as objects.
    private record Row(long[] columns, boolean positive) {
        long key(int[] compared) {
            return RowKeys.key(columns, compared, positive);
        }
    }

    private final List<Row> rows = new ArrayList<>();

    void add(long[] columns, boolean positive) {
        rows.add(new Row(columns.clone(), positive));
    }

    boolean differsInNearlyEveryRow(int column) {
        Set<Long> seen = new HashSet<>();
        double repeatsLeft = (1 - NEARLY_ALL) * rows.size();
        for (Row row : rows) {
            if (!seen.add(row.columns()[column]) && --repeatsLeft < 0) {
                return false;
            }
        }
        return true;
    }

    /** Whether the column has many values, and most distinct rows have their own. */
    boolean differsInMostCells(int column, int[] compared) {
        long values =
                rows.stream().mapToLong(row -> row.columns()[column]).distinct().count();
        return values >= MANY_VALUES
                && 2 * values
                        > rows.stream()
                                .mapToLong(row -> RowKeys.features(row.key(compared)))
                                .distinct()
                                .count();
    }

    Chance chance(int[] compared) {
        List<Row> usual = outsideCrowdedCells(compared);
        double all = (double) usual.size() * (usual.size() - 1);
        Map<Integer, Double> pairs = new HashMap<>();
        Arrays.stream(compared).forEach(column -> pairs.put(column, pairs(usual, column)));
        int lead = Arrays.stream(compared)
                .boxed()
                .min(Comparator.comparing(pairs::get))
                .orElseThrow();
        double independent = 1;
        double dependent = 1;
        for (int column : compared) {
            // A sample with no pair does not show that the log has none.
            double equal = Math.min(1, (pairs.getOrDefault(column, 0.0) + 1) / all);
            independent *= equal;
            boolean follows =
                    column != lead && pairs(usual, lead, column) >= NEARLY_ALL * pairs.getOrDefault(lead, 0.0);
            dependent *= follows ? 1 : equal;
        }
        return new Chance(independent, dependent);
    }

    private List<Row> outsideCrowdedCells(int[] compared) {
        var cells = new CellCounts();
        rows.forEach(row -> cells.add(row.key(compared)));
        Map<Cell, Long> shapes = new HashMap<>();
        cells.tally(shapes);
        var multiplicities = new Multiplicities(shapes);
        return rows.stream()
                .filter(row -> !multiplicities.isCrowded(cells.cellOf(row.key(compared))))
                .toList();
    }

    /** The ordered pairs of rows that are equal in these columns. */
    private static double pairs(List<Row> rows, int... columns) {
        long[] sorted = rows.stream()
                .mapToLong(row -> RowKeys.features(row.key(columns)))
                .sorted()
                .toArray();
        double pairs = 0;
        for (int i = 1, before = 0; i < sorted.length; i++) {
            before = sorted[i] == sorted[i - 1] ? before + 1 : 0;
            pairs += 2.0 * before;
        }
        return pairs;
    }
}
