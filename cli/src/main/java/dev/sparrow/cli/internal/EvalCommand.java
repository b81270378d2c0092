package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.Metrics;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "eval", description = "Measure a model's AUC and log loss on labelled files.")
final class EvalCommand implements Runnable {
    @Mixin
    ScoringArguments arguments;

    @Mixin
    Output output;

    @Override
    public void run() {
        Metrics metrics = arguments.toRun(output.err()).evaluate();
        metrics.whyNoAuc().ifPresent(reason -> output.err().println("AUC is undefined: " + reason + "."));
        output.result(
                Json.render(Json.object(
                        "examples",
                        metrics.examples(),
                        "auc",
                        Json.orNull(metrics.auc()),
                        "log_loss",
                        Json.orNull(metrics.logLoss()))),
                List.of(
                        Output.field("examples", Wording.count(metrics.examples())),
                        Output.metric("AUC", metrics.auc()),
                        Output.metric("log loss", metrics.logLoss())));
    }
}
