package dev.sparrow.runtime.internal.train;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.metrics.RankingFigures;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.runtime.LabelResult;
import dev.sparrow.runtime.RankingResult;
import dev.sparrow.runtime.TrainingResult;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The result of a run on events. {@code judged} has the test files' figures, or else the validation's. */
record EventRunSummary(
        long examples,
        long steps,
        long totalSteps,
        double seconds,
        @JsonUnwrapped Optional<RankingFigures> judged,
        Optional<RankingFigures> validation,
        @JsonIgnore String quality,
        String weightsDigest,
        @JsonIgnore Path folder,
        @JsonIgnore TrainingStats measured,
        PredictedPlan plan,
        @JsonUnwrapped Optional<RunSummary.Cluster> cluster)
        implements TrainingResult {
    @Override
    public double examplesPerSecond() {
        return measured.examplesPerSecond();
    }

    @Override
    public OptionalDouble auc() {
        return OptionalDouble.empty();
    }

    @Override
    public OptionalDouble logLoss() {
        return OptionalDouble.empty();
    }

    @Override
    public Map<String, LabelResult> labels() {
        return Map.of();
    }

    @Override
    public Optional<RankingResult> ranking() {
        return judged.map(found -> new RankingResult(
                found.users(),
                found.top(),
                found.recall(),
                found.ndcg(),
                found.coverage(),
                found.popularRecall(),
                found.popularNdcg()));
    }

    @Override
    public long export(Path file, int bits) {
        return Exports.write(folder, weightsDigest, bits, file);
    }

    @Override
    public String toJson() {
        return Json.write(this);
    }

    @JsonProperty
    @JsonUnwrapped
    RunFigures speed() {
        return measured.figures();
    }
}
