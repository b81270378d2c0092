package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.Quality;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.runtime.TrainingResult;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The result of a run. */
record RunSummary(
        long examples,
        long steps,
        long totalSteps,
        double seconds,
        OptionalDouble auc,
        OptionalDouble logLoss,
        boolean heldOut,
        long testExamples,
        Optional<Quality> figures,
        String weightsDigest,
        Measured measured,
        Plan plan,
        Map<String, @Nullable Object> cluster)
        implements TrainingResult {
    @Override
    public double examplesPerSecond() {
        return measured.examplesPerSecond();
    }

    @Override
    public String quality() {
        String rows = heldOut ? "held-out rows" : "rows of the test files";
        return figures.map(known -> known.describe(rows))
                .orElseGet(() -> "How good the model is has not been measured, since "
                        + (testExamples == 0
                                ? "no rows were held out. Give --test files, or run eval."
                                : "the " + Wording.count(testExamples) + " " + rows + " are all of one class."));
    }

    @Override
    public String toJson() {
        Map<String, @Nullable Object> json = Json.object(
                "examples",
                examples,
                "steps",
                steps,
                "total_steps",
                totalSteps,
                "seconds",
                seconds,
                "auc",
                Json.orNull(auc),
                "log_loss",
                Json.orNull(logLoss),
                "weights_digest",
                weightsDigest,
                "plan",
                plan.toJson());
        json.put("test_examples", testExamples);
        json.putAll(Quality.toJson(figures));
        json.putAll(measured.toJson());
        json.putAll(cluster);
        return Json.render(json);
    }
}
