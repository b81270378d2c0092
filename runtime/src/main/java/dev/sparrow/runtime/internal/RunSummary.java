package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.runtime.TrainingResult;
import java.util.OptionalDouble;

/** The result of a run. */
record RunSummary(
        long examples,
        long steps,
        double examplesPerSecond,
        double seconds,
        OptionalDouble auc,
        OptionalDouble logLoss,
        String weightsDigest,
        double stallFraction,
        Plan plan)
        implements TrainingResult {

    @Override
    public String toJson() {
        return Json.render(Json.object(
                "examples", examples,
                "steps", steps,
                "examples_per_second", examplesPerSecond,
                "seconds", seconds,
                "auc", Json.orNull(auc),
                "log_loss", Json.orNull(logLoss),
                "weights_digest", weightsDigest,
                // Every table is in device memory, so there is no cache to have a hit rate.
                "cache_hit_rate", null,
                "stall_fraction", stallFraction,
                "plan", plan.toJson()));
    }
}
