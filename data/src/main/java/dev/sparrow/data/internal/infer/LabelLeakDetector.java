package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Wording;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Finds columns that were written after the label, such as the time of a click. Such a column is not known when scoring. */
record LabelLeakDetector(int positiveGroup) {
    /** An honest feature may well multiply the odds of a positive by this much. */
    private static final double HONEST_ODDS_RATIO = 10;

    /** A column that also fires in the other class looks more like an honest one, so it has to beat a stronger one. */
    private static final double ODDS_RATIO_WITH_EXCEPTIONS = 100;

    private static final int FIRINGS_PER_EXCEPTION = 50;

    /** A value, or a missing cell, is a default only if more than one row of the class in this many has it. */
    private static final int ROWS_PER_DEFAULT = 20;

    /** How seldom such a feature may be taken for a leak. */
    private static final double CHANCE = 1e-5;

    private static final int FEWEST_FIRINGS = 10;
    private static final int FEWEST_OF_A_CLASS = 20;
    private static final double SUSPECT_AUC = 0.99;

    /** What shows that the column was written after the label, if anything does. It continues "The column x". */
    Optional<String> evidence(ColumnProfile column) {
        long positives = column.group(positiveGroup).rows();
        long negatives = column.group(1 - positiveGroup).rows();
        long firings = rowsUnlike(column, positiveGroup);
        // An honest feature can rule a click out, so a column that fires in only some of the negatives stays.
        if (Math.min(positives, negatives) >= FEWEST_OF_A_CLASS
                && (firings == positives || rowsUnlike(column, 1 - positiveGroup) == negatives)) {
            return Optional.of("gives away the label in every row");
        }
        return firesOnlyIn(column, positiveGroup);
    }

    /** A warning if the column alone almost tells the label, or may have been written after a negative one. */
    Optional<String> warning(ColumnProfile column, boolean isNumber) {
        return aucWarning(column, isNumber).or(() -> negativesWarning(column));
    }

    private Optional<String> negativesWarning(ColumnProfile column) {
        if (column.given().isPresent()) {
            return Optional.empty();
        }
        return firesOnlyIn(column, 1 - positiveGroup)
                .map(evidence -> Wording.format(
                        "Warning: the column %s %s, so it may have been written after the label. If it is not known when you score, set %s = ignore.",
                        Wording.quote(column.name()),
                        evidence,
                        Wording.key("data", "features", column.name(), "kind")));
    }

    /** Says so if the column fires in this group more surely than an honest feature would. */
    private Optional<String> firesOnlyIn(ColumnProfile column, int group) {
        GroupValues own = column.group(group);
        GroupValues other = column.group(1 - group);
        double odds = (double) own.rows() / (double) other.rows();
        String evidence = "departs from its default only in rows with a "
                + (group == positiveGroup ? "positive" : "negative") + " label";
        if (beatsChance(rowsUnlike(column, group), 0, HONEST_ODDS_RATIO * odds)) {
            return Optional.of(evidence);
        }
        long firings = own.rows();
        long exceptions = other.rows();
        if (other.missing() * ROWS_PER_DEFAULT > other.rows()) {
            firings -= own.missing();
            exceptions -= other.missing();
        }
        OptionalLong usual = other.usualToken();
        if (usual.isPresent() && other.rowsWith(usual.getAsLong()) * ROWS_PER_DEFAULT > other.rows()) {
            firings -= own.rowsWith(usual.getAsLong());
            exceptions -= other.rowsWith(usual.getAsLong());
        }
        return exceptions > 0
                        && exceptions * ROWS_PER_DEFAULT <= other.rows()
                        && exceptions * FIRINGS_PER_EXCEPTION <= firings
                        && beatsChance(firings, exceptions, ODDS_RATIO_WITH_EXCEPTIONS * odds)
                ? Optional.of(evidence + " (and in " + Wording.count(exceptions) + " of the others)")
                : Optional.empty();
    }

    /** Whether a feature whose rows are in the group with these odds would hardly ever have so few exceptions. */
    private static boolean beatsChance(long firings, long exceptions, double odds) {
        if (firings < FEWEST_FIRINGS) {
            return false;
        }
        // The lower tail of a binomial. Its first terms may be too small for a double, so they go by their logarithms.
        long rows = firings + exceptions;
        double logTerm = (double) rows * StrictMath.log(odds / (1 + odds));
        double tail = 0;
        for (long k = 0; k <= exceptions; k++) {
            tail += StrictMath.exp(logTerm);
            logTerm += StrictMath.log((double) (rows - k) / (double) (k + 1) / odds);
        }
        return tail < CHANCE;
    }

    private Optional<String> aucWarning(ColumnProfile column, boolean isNumber) {
        long[] positives = column.group(positiveGroup).sampledTokens();
        long[] negatives = column.group(1 - positiveGroup).sampledTokens();
        if (Math.min(positives.length, negatives.length) < FEWEST_OF_A_CLASS) {
            return Optional.empty();
        }
        double auc = aucByValue(positives, negatives);
        if (isNumber) {
            double bySize = auc(numbers(positives), numbers(negatives));
            auc = Math.max(auc, Math.max(bySize, 1 - bySize));
        }
        return auc < SUSPECT_AUC
                ? Optional.empty()
                : Optional.of(Wording.format(
                        "Warning: the column %s alone almost gives away the label (AUC %.3f on a sample). If it is not known when you score, set %s = ignore.",
                        Wording.quote(column.name()), auc, Wording.key("data", "features", column.name(), "kind")));
    }

    /**
     * How many rows of the group, at least, hold what the other group never does. It is 0 unless the other group has only
     * a default, beside missing cells: among many values, one may be that telling by right.
     */
    private static long rowsUnlike(ColumnProfile column, int group) {
        GroupValues own = column.group(group);
        GroupValues other = column.group(1 - group);
        if (other.varies()) {
            return 0;
        }
        long missing = other.missing() == 0 ? own.missing() : 0;
        if (other.filled() == 0) {
            return missing + own.filled();
        }
        if (column.values().isComplete()) {
            return missing + own.filled() - column.values().count(other.onlyToken(), group);
        }
        long[] filled = Arrays.stream(own.sampledTokens())
                .filter(token -> token != Tokens.MISSING)
                .toArray();
        long unlike = Arrays.stream(filled)
                .filter(token -> token != other.onlyToken())
                .count();
        long estimate = (long) ((double) unlike / Math.max(1, filled.length) * (double) own.filled());
        return missing + Math.max(estimate, Math.min(own.filled(), column.distinctIds()) - 1);
    }

    /** Scores a row by the other rows with its value. Its own label is left out, or every unique id would look telling. */
    private static double aucByValue(long[] positives, long[] negatives) {
        Map<Long, int[]> counts = new HashMap<>();
        int[][] ofPositives = count(positives, 1, counts);
        int[][] ofNegatives = count(negatives, 0, counts);
        return auc(ratesAmongOthers(ofPositives, 1), ratesAmongOthers(ofNegatives, 0));
    }

    /** Returns, for each row, the negatives and the positives that have its value. */
    private static int[][] count(long[] tokens, int label, Map<Long, int[]> counts) {
        int[][] byRow = new int[tokens.length][];
        for (int row = 0; row < tokens.length; row++) {
            byRow[row] = counts.computeIfAbsent(tokens[row], _ -> new int[2]);
            byRow[row][label]++;
        }
        return byRow;
    }

    private static double[] ratesAmongOthers(int[][] counts, int label) {
        return Arrays.stream(counts)
                .mapToDouble(count -> (count[1] - label + 0.5) / (count[0] + count[1]))
                .toArray();
    }

    private static double[] numbers(long[] tokens) {
        return Arrays.stream(tokens).mapToDouble(Tokens::number).toArray();
    }

    /** Sorts the scores in place. */
    private static double auc(double[] high, double[] low) {
        Arrays.sort(high);
        Arrays.sort(low);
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
}
