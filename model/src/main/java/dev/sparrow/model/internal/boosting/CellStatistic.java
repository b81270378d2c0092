package dev.sparrow.model.internal.boosting;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.additive.CellWeights;
import dev.sparrow.model.internal.additive.Cross;
import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.linear.CrossCells;
import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.linear.IdCrosses;
import dev.sparrow.model.internal.linear.Parallel;
import dev.sparrow.model.internal.linear.Regression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The share of positives, or the count of rows, in a row's cell of some id columns. With these, trees can use ids that are too many to
 * ask for. A row never counts towards its own: the share comes from the rows before it in a random order, and the trees take several such orders in turn.
 */
final class CellStatistic implements BinnedColumn {
    private enum Kind {
        RATE,
        COUNT
    }

    private static final int ORDERS = 4;

    private static final int RATE_BINS = 32;
    private static final int COUNT_BINS = 24;

    /** How many rows of the log's own rate each cell starts with. */
    private static final double PRIOR_ROWS = 2;

    private static final int MOST_CROSSES = 32;

    /** Bounds the memory of the fit, in rows times crosses, and the size of the model, in cells. */
    private static final long MOST_USES = 4_000_000;

    private static final long MOST_CELLS = 400_000;
    private static final long KEY = Hashes.text("orders");

    private final Examples examples;
    private final CrossCells cells;
    private final Kind kind;
    private final double rate;
    private final byte[][] codes;
    private final byte[] cellCodes;
    private @Nullable Term term;

    private CellStatistic(Examples examples, CrossCells cells, Kind kind, double rate) {
        this.examples = examples;
        this.cells = cells;
        this.kind = kind;
        this.rate = rate;
        codes = new byte[kind == Kind.RATE ? ORDERS : 1][examples.size()];
        cellCodes = new byte[cells.size()];
        learn(examples.training());
    }

    static List<BinnedColumn> allOf(Regression regression, Parallel parallel) {
        Examples examples = regression.examples();
        double[] sums = new double[2];
        for (int row = 0; row < examples.training(); row++) {
            sums[examples.isPositive(row) ? 1 : 0] += examples.weights()[row];
        }
        double rate = (sums[1] + 1) / (sums[0] + sums[1] + 2);
        List<CrossCells> kept = new ArrayList<>();
        long cellsLeft = MOST_CELLS;
        List<Cross> crosses = IdCrosses.of(regression)
                .limit(Math.min(MOST_CROSSES, MOST_USES / examples.size()))
                .toList();
        for (CrossCells cells : parallel.map(crosses, cross -> CrossCells.of(cross, examples))) {
            if (cells.size() <= cellsLeft) {
                cellsLeft -= cells.size();
                kept.add(cells);
            }
        }
        return parallel
                .map(
                        kept,
                        cells -> Stream.of(Kind.values())
                                .<BinnedColumn>map(kind -> new CellStatistic(examples, cells, kind, rate))
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Term term() {
        if (term == null) {
            int usual = codeOf(0, 0, 0);
            var table = new CellWeights.Builder(CellWeights.NONE);
            for (int cell = 0; cell < cellCodes.length; cell++) {
                table.add(0, cells.keys()[cell], cellCodes[cell] - usual);
            }
            term = new Term.Statistic(
                    cells.cross().terms().stream()
                            .map(whole -> ((Term.Whole) whole).bag())
                            .toList(),
                    table.build(),
                    usual);
        }
        return term;
    }

    @Override
    public byte[] codes(int tree) {
        return codes[tree % codes.length];
    }

    @Override
    public int bins() {
        return kind == Kind.RATE ? RATE_BINS : COUNT_BINS;
    }

    @Override
    public boolean singlesOut() {
        return false;
    }

    @Override
    public void useAllRows() {
        term = null;
        learn(examples.size());
    }

    private void learn(int count) {
        int[] ends = cells.endsBefore(count);
        for (int order = 0; order < codes.length; order++) {
            for (int cell = 0; cell < ends.length; cell++) {
                learn(cell, ends[cell], order);
            }
        }
    }

    private void learn(int cell, int end, int order) {
        int start = cells.starts()[cell];
        long[] shuffled = new long[end - start];
        Arrays.setAll(
                shuffled,
                at -> Hashes.at(KEY + order, cells.rows()[start + at]) << Integer.SIZE | cells.rows()[start + at]);
        Arrays.sort(shuffled);
        double positives = 0;
        double weight = 0;
        for (long place : shuffled) {
            int row = (int) place;
            codes[order][row] = (byte) codeOf(positives, weight, shuffled.length - 1);
            positives += examples.isPositive(row) ? examples.weights()[row] : 0;
            weight += examples.weights()[row];
        }
        cellCodes[cell] = (byte) codeOf(positives, weight, shuffled.length);
        for (int use = end; use < cells.starts()[cell + 1]; use++) {
            codes[order][cells.rows()[use]] = cellCodes[cell];
        }
    }

    private int codeOf(double positives, double weight, int rows) {
        if (kind == Kind.COUNT) {
            // Two bins for each doubling.
            return Math.min(COUNT_BINS - 1, Long.SIZE - Long.numberOfLeadingZeros((long) rows * rows));
        }
        // Against the log's own rate, so that the bins serve a rare class too.
        double lift = (positives + PRIOR_ROWS * rate) / rate;
        double fall = (Math.max(0, weight - positives) + PRIOR_ROWS * (1 - rate)) / (1 - rate);
        return (int) Math.min(RATE_BINS - 1, RATE_BINS * lift / (lift + fall) + 0.5);
    }
}
