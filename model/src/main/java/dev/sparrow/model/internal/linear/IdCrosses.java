package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.additive.Cross;
import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.schema.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The crosses of id columns whose statistics trees may use. */
public final class IdCrosses {
    /** For each row. Numbers whose ids or buckets matter less are left to their size, or their statistics would crowd the other columns out. */
    private static final double LEAST_STRENGTH = 0.003;

    private IdCrosses() {}

    /** Each has a column of many ids. First come those that the regression has, by their strength, and then all pairs. */
    public static Stream<Cross> of(Regression regression) {
        List<Cross> own = regression
                .strongest()
                .filter(cross ->
                        cross.list().isEmpty() && cross.terms().stream().allMatch(Term.Whole.class::isInstance))
                .toList();
        Set<Term> ids = Part.of(regression.examples().schema()).stream()
                .filter(part -> part.bag() >= 0
                        && (!(part.column() instanceof Column.Numeric)
                                || regression.strengthOf(Cross.of(new Term.Whole(part.bag())))
                                        > LEAST_STRENGTH * regression.examples().training()))
                .map(part -> new Term.Whole(part.bag()))
                .collect(Collectors.toSet());
        List<Cross> singles = own.stream()
                .filter(cross -> cross.order() == 1 && ids.containsAll(cross.terms()))
                .toList();
        Stream<Cross> pairs = IntStream.range(0, singles.size())
                .boxed()
                .flatMap(second -> singles.stream()
                        .limit(second)
                        .map(first -> first.with(singles.get(second).terms().getFirst())));
        Set<Set<Term>> seen = new HashSet<>();
        return Stream.concat(own.stream(), pairs)
                .filter(cross -> ids.containsAll(cross.terms())
                        && regression.isSparse(cross)
                        && seen.add(Set.copyOf(cross.terms())));
    }
}
