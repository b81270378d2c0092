package dev.sparrow.planner.internal;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sparrow.config.internal.Wording;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A plan, and how long its step should take on this machine.
 *
 * @param work empty for a plan with a GPU, whose costs have not been measured
 */
public record PredictedPlan(
        @JsonUnwrapped Plan plan,
        @JsonIgnore Optional<Tally> work,
        @JsonIgnore Speeds speeds) {
    /** The speeds are asked for only if there is a step to predict. */
    public static PredictedPlan of(Plan plan, Pipeline pipeline, Supplier<Speeds> speeds) {
        return plan.devices().stream().anyMatch(Plan.DevicePlan::gpu)
                ? new PredictedPlan(plan, Optional.empty(), Speeds.RECORDED)
                : new PredictedPlan(plan, Optional.of(StepWork.of(plan, pipeline)), speeds.get());
    }

    @JsonProperty
    public Optional<Double> predictedStepSeconds() {
        return work.map(_ -> predictedSecondsByPart().values().stream()
                .mapToDouble(Double::doubleValue)
                .sum());
    }

    @JsonProperty
    public Map<String, Double> predictedSecondsByPart() {
        Map<String, Double> parts = new LinkedHashMap<>();
        work.ifPresent(tally -> {
            EnumSet.allOf(Work.Part.class).forEach(part -> parts.put(Wording.spelling(part), 0.0));
            for (Work kind : Work.values()) {
                double nanos = tally.of(kind) * kind.recordedNanos() * kind.slowdownOn(speeds);
                parts.merge(Wording.spelling(kind.part()), nanos / 1e9, Double::sum);
            }
        });
        return parts;
    }
}
