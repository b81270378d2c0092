package dev.sparrow.model.internal.boosting;

import dev.sparrow.model.internal.additive.Cross;
import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.linear.CrossCells;
import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.linear.Parallel;
import dev.sparrow.model.internal.linear.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns for trees that come from a row alone: its numbers, its common ids, and whether its lists hold theirs. */
final class PlainColumns {
    private static final int MOST_BINS = 126;

    /** Finer bins would be mostly noise, and take longer to search than the rows to count. */
    private static final int ROWS_IN_A_BIN = 16;

    private static final int FEWEST_BINS = 32;
    private static final int FEW_VALUES = 16;

    /** An id's rank comes from its own rows' labels, which tells too much of each if they are few. */
    private static final int FEWEST_ROWS_OF_AN_ID = 50;

    private static final int MOST_IDS_OF_A_LIST = 32;

    static List<BinnedColumn> allOf(Examples examples, Parallel parallel) {
        return parallel
                .map(
                        Part.of(examples.schema()),
                        part -> termsOf(part, examples).stream()
                                .map(term -> of(term, examples))
                                .toList())
                .stream()
                .flatMap(List::stream)
                .filter(column -> column.bins() > 1)
                .toList();
    }

    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    private record Fixed(Term term, byte[] codes, int bins, boolean singlesOut) implements BinnedColumn {
        @Override
        public byte[] codes(int tree) {
            return codes;
        }

        @Override
        public void useAllRows() {}
    }

    private PlainColumns() {}

    private static BinnedColumn of(Term term, Examples examples) {
        Term.Reader reader = term.reader();
        byte[] codes = new byte[examples.size()];
        int highest = 0;
        for (int row = 0; row < codes.length; row++) {
            codes[row] = (byte) reader.valueIn(examples.rows(), row);
            highest = Math.max(highest, codes[row]);
        }
        return new Fixed(term, codes, highest + 1, term instanceof Term.Rank || highest <= FEW_VALUES);
    }

    private static List<? extends Term> termsOf(Part part, Examples examples) {
        if (part.number() >= 0) {
            return part.bins(examples, Math.clamp(examples.training() / ROWS_IN_A_BIN, FEWEST_BINS, MOST_BINS));
        }
        return part.isList() ? commonIds(part.bag(), examples) : List.of(ranks(part.bag(), examples));
    }

    /** The common values by their share of positives, with all others together at their own. */
    private static Term ranks(int bag, Examples examples) {
        var whole = new Term.Whole(bag);
        CrossCells cells = CrossCells.of(Cross.of(whole), examples);
        int[] ends = cells.endsBefore(examples.training());
        int fewest = Math.min(FEWEST_ROWS_OF_AN_ID, Math.max(1, examples.training() / FEWEST_ROWS_OF_AN_ID));
        List<Integer> common = commonest(cells, ends, fewest, MOST_BINS);
        int others = cells.size();
        double[] positives = new double[others + 1];
        double[] weights = new double[others + 1];
        Set<Integer> own = Set.copyOf(common);
        for (int cell = 0; cell < others; cell++) {
            int sum = own.contains(cell) ? cell : others;
            for (int use = cells.starts()[cell]; use < ends[cell]; use++) {
                int row = cells.rows()[use];
                positives[sum] += examples.isPositive(row) ? examples.weights()[row] : 0;
                weights[sum] += examples.weights()[row];
            }
        }
        double rate = Arrays.stream(positives).sum() / Arrays.stream(weights).sum();
        List<Integer> order = Stream.concat(common.stream(), Stream.of(others))
                .sorted(Comparator.comparingDouble(
                        cell -> (positives[cell] + fewest * rate) / (weights[cell] + fewest)))
                .toList();
        Term.Reader reader = whole.reader();
        return new Term.Rank(
                bag,
                order.stream()
                        .filter(cell -> cell != others)
                        .map(cell -> reader.valueIn(examples.rows(), cells.rows()[cells.starts()[cell]]))
                        .toList(),
                order.indexOf(others));
    }

    private static List<Term.Has> commonIds(int bag, Examples examples) {
        CrossCells cells = CrossCells.of(Cross.ofList(bag, false), examples);
        EncodedRows rows = examples.rows();
        List<Term.Has> terms = new ArrayList<>();
        for (int cell : commonest(
                cells,
                cells.endsBefore(examples.training()),
                Math.max(1, examples.training() / 100),
                MOST_IDS_OF_A_LIST)) {
            int id = rows.bagStart(cells.rows()[cells.starts()[cell]], bag);
            while (Cross.keyWith(0, rows.id(id)) != cells.keys()[cell]) {
                id++;
            }
            terms.add(new Term.Has(bag, rows.id(id)));
        }
        return terms;
    }

    private static List<Integer> commonest(CrossCells cells, int[] ends, int fewestRows, int most) {
        return IntStream.range(0, ends.length)
                .filter(cell -> ends[cell] - cells.starts()[cell] >= fewestRows)
                .boxed()
                .sorted(Comparator.comparingInt(cell -> cells.starts()[cell] - ends[cell]))
                .limit(most)
                .toList();
    }
}
