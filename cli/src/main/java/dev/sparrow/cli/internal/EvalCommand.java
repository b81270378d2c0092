package dev.sparrow.cli.internal;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.metrics.Interval;
import dev.sparrow.model.internal.metrics.LabelFigures;
import dev.sparrow.model.internal.metrics.LabelMetrics;
import dev.sparrow.model.internal.metrics.Quality;
import dev.sparrow.model.internal.metrics.RankingFigures;
import dev.sparrow.model.internal.metrics.RegressionMetrics;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.runtime.internal.evaluate.ScoringRun;
import dev.sparrow.runtime.internal.process.JvmOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "eval",
        description =
                "Measure a model's AUC and log loss, or its errors, on labelled files; or its recall on later events.")
final class EvalCommand implements Runnable {
    private record Result(
            long examples,
            @JsonUnwrapped LabelFigures figures,
            OptionalDouble meanScore,
            OptionalDouble meanLabel,
            OptionalDouble groupedAuc,
            Map<String, Double> unseenIds,
            @JsonUnwrapped Quality.Comparison comparison,
            @JsonUnwrapped ImportanceOutput shuffled) {}

    @Mixin
    ScoringArguments arguments;

    @Option(
            names = "--group",
            paramLabel = "COLUMN",
            description = "Also give the mean AUC within the groups of this column.")
    @Nullable
    String group;

    @Option(names = "--importance", description = "Also give, for each column, the loss that shuffling it adds.")
    boolean importance;

    @Mixin
    RankingOptions ranking;

    @Mixin
    Output output;

    @Override
    public void run() {
        JvmOptions.require();
        if (Exports.recommends(arguments.model)) {
            rank();
        } else {
            score();
        }
    }

    private void rank() {
        if (group != null || importance) {
            throw new BadInputException(arguments.model
                    + " has learnt from events, but --group and --importance are for a model with labels.");
        }
        RankingFigures figures;
        try (var bar = ProgressBar.on(output.err())) {
            figures = ranking.toRun(arguments.model, arguments.settings, bar).evaluate(arguments.files);
        }
        List<String> lines = new ArrayList<>(Output.ranking(figures.top(), figures.recall(), figures.ndcg()));
        lines.addAll(figures.sentences("the events").lines().toList());
        output.result(figures, lines);
    }

    private void score() {
        if (ranking.areGiven()) {
            throw new BadInputException(
                    "--top and --keep-seen are for a model from events, but " + arguments.model + " is none.");
        }
        ScoringRun.Result result;
        try (var bar = ProgressBar.on(output.err())) {
            result = arguments.toRun(bar).evaluate(Optional.ofNullable(group), importance);
        }
        Evaluation metrics = result.metrics();
        metrics.undefined().forEach(output.err()::println);
        List<String> labels = metrics.targets().names();
        List<String> lines = new ArrayList<>();
        for (int label = 0; label < labels.size(); label++) {
            if (labels.size() > 1) {
                lines.add(Output.field("label", Wording.printable(labels.get(label))));
            }
            lines.addAll(linesOf(metrics.byLabel().get(label)));
        }
        if (group != null) {
            lines.add(Output.metric("group AUC", result.groupedAuc()));
        }
        result.unseenIds().forEach((table, share) -> {
            if (share > 0) {
                lines.add(Output.field(
                        "unseen", Wording.format("%.2f%% of the ids of %s", 100 * share, Wording.quote(table))));
            }
        });
        result.importance().ifPresent(measured -> lines.addAll(ImportanceOutput.lines(measured, labels)));
        output.result(
                new Result(
                        metrics.examples(),
                        metrics.figures(),
                        metrics.byLabel().getFirst().meanScore(),
                        metrics.byLabel().getFirst().meanLabel(),
                        result.groupedAuc(),
                        result.unseenIds(),
                        Quality.Comparison.of(metrics.firstBinary().flatMap(Quality::of)),
                        ImportanceOutput.of(result.importance(), labels)),
                lines);
    }

    private static List<String> linesOf(LabelMetrics metrics) {
        List<String> lines = new ArrayList<>(List.of(Output.field("examples", Wording.count(metrics.examples()))));
        switch (metrics) {
            case BinaryMetrics binary -> {
                Optional<Quality> quality = Quality.of(binary);
                lines.add(Output.metric("AUC", binary.auc()) + beside(quality.map(Quality::aucInterval)));
                lines.add(Output.metric("log loss", binary.logLoss()));
                lines.add(Output.metric("NE", binary.normalizedEntropy())
                        + beside(quality.map(Quality::entropyInterval)));
            }
            case RegressionMetrics errors -> {
                lines.add(Output.amount("RMSE", errors.figures().rmse()));
                lines.add(Output.amount("MAE", errors.figures().mae()));
            }
        }
        BiFunction<String, OptionalDouble, String> mean =
                metrics instanceof BinaryMetrics ? Output::metric : Output::amount;
        lines.add(mean.apply("mean score", metrics.meanScore()));
        lines.add(mean.apply("mean label", metrics.meanLabel()));
        return lines;
    }

    private static String beside(Optional<Interval> interval) {
        return interval.map(known -> " (" + known + ")").orElse("");
    }
}
