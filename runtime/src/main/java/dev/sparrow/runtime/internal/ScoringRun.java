package dev.sparrow.runtime.internal;

import com.typesafe.config.Config;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.model.internal.saved.SavedModel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;

/** Scores files with a saved model, through the same actors and kernels that trained it. */
public record ScoringRun(Path modelFolder, List<Path> inputs, Overrides overrides) {

    public Metrics evaluate() {
        return withModel((model, log) -> model.evaluate(log, Split.ALL));
    }

    /** Hands over each row's probability, in input order. */
    public void predict(DoubleConsumer onScore) {
        withModel((model, log) -> {
            model.score(log, Split.ALL, false, step -> {
                for (int example = 0; example < step.examples(); example++) {
                    onScore.accept(Metrics.probability(LiveModel.finiteLogit(step, example)));
                }
            });
            return log.rows();
        });
    }

    private <T> T withModel(BiFunction<LiveModel, Log, T> use) {
        JvmOptions.require();
        try (var saved = SavedModel.open(modelFolder);
                var log = Log.open(inputs)) {
            // These two were chosen for this data. Threads and memory belong to the machine that trained.
            Config trained = saved.manifest().settings();
            Config batching = trained.withOnlyPath("train.batch-size")
                    .withFallback(trained.withOnlyPath("train.max-ids-per-batch"));
            try (var model = new LiveModel(
                    saved.manifest().model().withoutState(),
                    overrides.over(batching).settings())) {
                model.weights().load(saved);
                return use.apply(model, log);
            }
        }
    }
}
