package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.Interval;
import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.model.internal.metrics.Quality;
import dev.sparrow.runtime.internal.ScoringRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "eval", description = "Measure a model's AUC and log loss on labelled files.")
final class EvalCommand implements Runnable {
    @Mixin
    ScoringArguments arguments;

    @Option(
            names = "--group",
            paramLabel = "COLUMN",
            description = "Also give the mean AUC within the groups of this column.")
    @Nullable
    String group;

    @Mixin
    Output output;

    @Override
    public void run() {
        ScoringRun.Evaluation result = arguments.toRun(output.err()).evaluate(Optional.ofNullable(group));
        Metrics metrics = result.metrics();
        metrics.whyNoAuc().ifPresent(reason -> output.err().println("AUC is undefined: " + reason + "."));
        Optional<Quality> quality = Quality.of(metrics);
        List<String> lines = new ArrayList<>(List.of(
                Output.field("examples", Wording.count(metrics.examples())),
                Output.metric("AUC", metrics.auc()) + beside(quality.map(Quality::aucInterval)),
                Output.metric("log loss", metrics.logLoss()),
                Output.metric("NE", metrics.normalizedEntropy()) + beside(quality.map(Quality::entropyInterval)),
                Output.metric("mean score", metrics.meanScore()),
                Output.metric("mean label", metrics.meanLabel())));
        if (group != null) {
            lines.add(Output.metric("group AUC", result.groupedAuc()));
        }
        result.unseenIds().forEach((table, share) -> {
            if (share > 0) {
                lines.add(Output.field(
                        "unseen", Wording.format("%.2f%% of the ids of %s", 100 * share, Wording.quote(table))));
            }
        });
        Map<String, @Nullable Object> json = Json.object(
                "examples",
                metrics.examples(),
                "auc",
                Json.orNull(metrics.auc()),
                "log_loss",
                Json.orNull(metrics.logLoss()),
                "mean_score",
                Json.orNull(metrics.meanScore()),
                "mean_label",
                Json.orNull(metrics.meanLabel()),
                "grouped_auc",
                Json.orNull(result.groupedAuc()),
                "unseen_ids",
                result.unseenIds());
        json.putAll(Quality.toJson(quality));
        output.result(Json.render(json), lines);
    }

    private static String beside(Optional<Interval> interval) {
        return interval.map(known -> " (" + known + ")").orElse("");
    }
}
