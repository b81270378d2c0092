package dev.sparrow.runtime.internal.report;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.metrics.LabelMetrics;
import dev.sparrow.model.internal.metrics.RegressionMetrics;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;

/** The charts of how well the model learnt. */
final class Curves {
    private static final int CALIBRATION_GROUPS = 10;

    private Curves() {}

    static List<Element> loss(RunReport report) {
        return overSteps(
                report,
                History.Stretch::logLoss,
                History.Validation::logLoss,
                report.evaluation().loss());
    }

    static List<Element> trainingLoss(RunReport report) {
        return overSteps(report, History.Stretch::logLoss, History.Validation::logLoss, OptionalDouble.empty());
    }

    static List<Element> recall(RunReport report) {
        List<Chart.Point> points = report.history().recalls().stream()
                .flatMap(check -> point((double) check.step(), OptionalDouble.of(check.value())))
                .toList();
        return Chart.of("step", List.of(new Chart.Series("validation", "validation", true, points)));
    }

    static List<Element> auc(RunReport report) {
        return overSteps(
                report,
                History.Stretch::auc,
                History.Validation::auc,
                report.result().auc());
    }

    static List<Element> calibration(LabelMetrics metrics) {
        boolean isBinary = metrics instanceof BinaryMetrics;
        List<BinaryMetrics.Group> found = switch (metrics) {
            case BinaryMetrics binary -> binary.calibration(CALIBRATION_GROUPS);
            case RegressionMetrics errors -> errors.calibration();
        };
        List<Chart.Point> groups = found.stream()
                .map(group -> new Chart.Point(
                        group.meanScore(),
                        group.meanLabel(),
                        Wording.format(
                                isBinary
                                        ? "%s: mean score %.4f, %.4f positive"
                                        : "%s: mean score %.5g, mean label %.5g",
                                Wording.count(group.examples(), "row"),
                                group.meanScore(),
                                group.meanLabel())))
                .toList();
        double least = isBinary
                ? 0
                : groups.stream()
                        .mapToDouble(group -> Math.min(group.x(), group.y()))
                        .min()
                        .orElse(0);
        List<Chart.Point> diagonal = groups.stream()
                .map(group -> Math.max(group.x(), group.y()))
                .max(Double::compare)
                .map(top -> List.of(new Chart.Point(least, least, "perfect"), new Chart.Point(top, top, "perfect")))
                .orElse(List.of());
        return Chart.of(
                "mean score",
                List.of(
                        new Chart.Series("perfect", "ideal", false, diagonal),
                        new Chart.Series(
                                isBinary
                                        ? "share of positives, by tenth of the test rows"
                                        : "mean label of test rows with such scores",
                                "test",
                                true,
                                groups)));
    }

    private static List<Element> overSteps(
            RunReport report,
            Function<History.Stretch, OptionalDouble> ofTraining,
            Function<History.Validation, OptionalDouble> ofValidation,
            OptionalDouble test) {
        List<Chart.Point> training = report.history().stretches().stream()
                .flatMap(stretch -> point(stretch.middle(), ofTraining.apply(stretch)))
                .toList();
        List<Chart.Point> validation = report.history().validations().stream()
                .flatMap(check -> point((double) check.step(), ofValidation.apply(check)))
                .toList();
        return Chart.of(
                "step",
                List.of(
                        new Chart.Series("training", "training", false, training),
                        new Chart.Series("validation", "validation", true, validation),
                        new Chart.Series(
                                "test, of the saved model",
                                "test",
                                true,
                                point((double) report.result().steps(), test).toList())));
    }

    private static Stream<Chart.Point> point(double step, OptionalDouble value) {
        return value.stream().mapToObj(y -> new Chart.Point(step, y, Wording.format("%.4f at step %,.0f", y, step)));
    }
}
