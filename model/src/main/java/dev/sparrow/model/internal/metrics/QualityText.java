package dev.sparrow.model.internal.metrics;

import dev.sparrow.config.internal.Wording;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells people how good a model is. */
public final class QualityText {
    private QualityText() {}

    /** {@code rows} says which they are, as in "held-out rows". */
    public static String of(Evaluation evaluation, String rows) {
        if (evaluation.examples() == 0) {
            return "How good the model is has not been measured, since no rows were held out. Give --test files, or run eval.";
        }
        List<LabelMetrics> metrics = evaluation.byLabel();
        List<String> names = evaluation.targets().names();
        return IntStream.range(0, names.size())
                .mapToObj(at ->
                        (names.size() == 1 ? "" : Wording.quote(names.get(at)) + ": ") + of(metrics.get(at), rows))
                .collect(Collectors.joining("\n"));
    }

    private static String of(LabelMetrics metrics, String rows) {
        if (metrics.meanLabel().isEmpty()) {
            return "How good the model is has not been measured, since none of the " + rows + " counts for this label.";
        }
        return switch (metrics) {
            case BinaryMetrics binary ->
                Quality.of(binary)
                        .map(known -> known.describe(rows))
                        .orElseGet(() -> "How good the model is has not been measured, since "
                                + (binary.examples() == 1
                                        ? "only one row was scored."
                                        : "the " + Wording.count(binary.examples()) + " " + rows
                                                + " are all of one class."));
            case RegressionMetrics errors ->
                Wording.format(
                        "On %,d %s, the model has %s. Always scoring their mean has an RMSE of %.5g.",
                        errors.examples(),
                        rows,
                        errors.figures().describe(),
                        errors.constantRmse().orElseThrow());
        };
    }
}
