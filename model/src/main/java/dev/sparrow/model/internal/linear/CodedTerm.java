package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.additive.Cross;
import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A term that a cross may take, with its values numbered from 0 for each row.
 *
 * @param part the place of its column's {@link Part}. No cross has two terms of one
 * @param isUsual whether it stands for its column in the search of all pairs
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
record CodedTerm(Term term, int part, boolean isUsual, int[] codes, int values) {
    /** A number is tried coarse and fine: a price by its half, a time by its hour. */
    private static final int[] BIN_COUNTS = {4, 16, 2, 128, 2048};

    /** Bounds their memory. */
    private static final long MOST_CODES = 16_000_000;

    private static final int FEWEST_ROWS_IN_A_BIN = 8;

    static List<CodedTerm> allOf(Examples examples, Parallel workers) {
        List<Part> parts = Part.of(examples.schema());
        return workers
                .map(IntStream.range(0, parts.size()).boxed().toList(), at -> of(parts.get(at), at, examples))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static int[] binCounts(Examples examples) {
        long numbers = (long) examples.size() * examples.schema().numberCount();
        return IntStream.of(BIN_COUNTS)
                .filter(count -> count <= BIN_COUNTS[0] || count * FEWEST_ROWS_IN_A_BIN <= examples.training())
                .limit(Math.max(1, MOST_CODES / Math.max(1, numbers)))
                .toArray();
    }

    private static List<CodedTerm> of(Part part, int place, Examples examples) {
        List<Term> terms = new ArrayList<>();
        if (part.column() instanceof Column.Numeric) {
            terms.addAll(part.bins(examples, binCounts(examples)));
        }
        if (part.hasIds()) {
            terms.addFirst(new Term.Whole(part.bag()));
        }
        List<CodedTerm> coded = new ArrayList<>();
        for (int at = 0; at < terms.size(); at++) {
            CrossCells cells = CrossCells.of(Cross.of(terms.get(at)), examples);
            if (cells.size() > 1) {
                coded.add(new CodedTerm(
                        terms.get(at),
                        place,
                        at == 0 || (at == 1 && terms.getFirst() instanceof Term.Whole),
                        cells.byRow(),
                        cells.size()));
            }
        }
        return coded;
    }
}
