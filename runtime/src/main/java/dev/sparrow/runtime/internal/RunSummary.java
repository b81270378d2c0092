package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.runtime.TrainingResult;
import java.util.Map;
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
        json.putAll(measured.toJson());
        json.putAll(cluster);
        return Json.render(json);
    }
}
