package dev.sparrow.runtime.internal.train;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.metrics.LabelFigures;
import dev.sparrow.model.internal.metrics.Quality;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.runtime.LabelResult;
import dev.sparrow.runtime.RankingResult;
import dev.sparrow.runtime.TrainingResult;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The result of a run. */
record RunSummary(
        long examples,
        long steps,
        long totalSteps,
        double seconds,
        @JsonUnwrapped LabelFigures test,
        Optional<LabelFigures> validation,
        long testExamples,
        @JsonUnwrapped Quality.Comparison comparison,
        @JsonIgnore String quality,
        String weightsDigest,
        @JsonIgnore Path folder,
        @JsonIgnore TrainingStats measured,
        PredictedPlan plan,
        @JsonUnwrapped Optional<Cluster> cluster,
        @JsonUnwrapped Optional<SetAside> setAside)
        implements TrainingResult {
    record Cluster(int nodes, int recoveries) {}

    /** Only a run on a stream has it. */
    record SetAside(long badRecords, long badFiles) {}

    @Override
    public double examplesPerSecond() {
        return measured.examplesPerSecond();
    }

    @Override
    public OptionalDouble auc() {
        return test.auc();
    }

    @Override
    public OptionalDouble logLoss() {
        return test.logLoss();
    }

    @Override
    public Map<String, LabelResult> labels() {
        Map<String, LabelResult> results = new LinkedHashMap<>();
        test.labels()
                .forEach((name, label) -> results.put(
                        name,
                        new LabelResult(label.examples(), label.auc(), label.logLoss(), label.rmse(), label.mae())));
        return Collections.unmodifiableMap(results);
    }

    @Override
    public Optional<RankingResult> ranking() {
        return Optional.empty();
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
