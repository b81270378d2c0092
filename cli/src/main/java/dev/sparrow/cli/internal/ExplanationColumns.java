package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Decimals;
import dev.sparrow.model.internal.explain.Explanation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/** The names and the cells that {@code predict --explain} adds. */
final class ExplanationColumns {
    /** Even a thousand columns that are each off by this add up to within 1e-4. */
    private static final double PART_TOLERANCE = 1e-7;

    private static final double SCORE_TOLERANCE = 1e-5;

    private ExplanationColumns() {}

    /** For each label, the base and then the features. A name that is taken gets underscores at its end. */
    static List<String> names(List<String> labels, List<String> features) {
        Set<String> names = new LinkedHashSet<>();
        for (String label : labels) {
            String start = labels.size() == 1 ? "why_" : "why_" + label + "_";
            for (String part :
                    Stream.concat(Stream.of("base"), features.stream()).toList()) {
                String name = start + part;
                while (!names.add(name)) {
                    name += "_";
                }
            }
        }
        return List.copyOf(names);
    }

    static Stream<String> cells(Explanation explanation) {
        return Stream.concat(Stream.of(explanation.base()), explanation.parts().stream())
                .map(part -> digits(part, DoubleUnaryOperator.identity(), PART_TOLERANCE));
    }

    /** As without explanations, unless they would then not add up to it, as near a probability of 1. */
    static String score(Explanation explanation) {
        DoubleUnaryOperator sum = explanation.isProbability()
                ? score -> StrictMath.log(score / (1 - score))
                : DoubleUnaryOperator.identity();
        return digits(explanation.score(), sum, SCORE_TOLERANCE);
    }

    /** Those of a float if they are enough, and else those of a double. */
    private static String digits(double value, DoubleUnaryOperator measure, double tolerance) {
        String brief = Decimals.ofFloat((float) value);
        return Math.abs(measure.applyAsDouble(Double.parseDouble(brief)) - measure.applyAsDouble(value)) <= tolerance
                ? brief
                : Decimals.ofDouble(value);
    }
}
