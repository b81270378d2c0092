package dev.sparrow.data.internal.duplicates;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The columns' hashes in a sample of rows, which tell how often two rows are equal by chance. */
final class Marginals {
    private static final double NEARLY_ALL = 0.98;
    private static final int MANY_VALUES = 100;
    private static final int MANY_PAIRS = 50;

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

    /** Whether rows that differ in these columns agree this well once one more is left out, or all but one are. */
    boolean labelFollowsFromFewer(int[] compared, double agreement) {
        Set<Long> seen = new HashSet<>();
        List<Row> distinct =
                rows.stream().filter(row -> seen.add(row.key(compared))).toList();
        long[] sums = distinct.stream()
                .mapToLong(row -> RowKeys.sum(row.columns(), compared))
                .toArray();
        for (int column : compared) {
            int[] one = {column};
            var alone = new CellCounts();
            var without = new CellCounts();
            for (int i = 0; i < sums.length; i++) {
                Row row = distinct.get(i);
                alone.add(row.key(one));
                without.add(RowKeys.key(sums[i] - RowKeys.sum(row.columns(), one), row.positive()));
            }
            if (alone.multiplicities().decideLabel(agreement)
                    || without.multiplicities().decideLabel(agreement)) {
                return true;
            }
        }
        return false;
    }

    /** Whether rows that are equal in the compared columns avoid each other's values in the rest, as numbered copies do. */
    boolean numbersRepeats(int[] compared, int[] rest) {
        double byChance = pairs(rows, compared) * pairs(rows, rest) / ((double) rows.size() * (rows.size() - 1));
        int[] both =
                IntStream.concat(IntStream.of(compared), IntStream.of(rest)).toArray();
        return byChance >= MANY_PAIRS && pairs(rows, both) <= (1 - NEARLY_ALL) * byChance;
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
        Multiplicities multiplicities = cells.multiplicities();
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
