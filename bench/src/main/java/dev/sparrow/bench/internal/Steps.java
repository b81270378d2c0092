package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.planner.internal.Speeds;
import dev.sparrow.planner.internal.Work;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.internal.cost.SpeedProbe;
import dev.sparrow.runtime.internal.train.PlannedCluster;
import dev.sparrow.runtime.internal.train.PlanningRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Trains many plans in turn in one JVM, so that its warm-up is paid once, and sets each one's step beside the prediction. */
final class Steps {
    record Plans(List<Run> runs) {}

    /** @param nodes 0 to train in this process */
    record Run(String log, String settings, int nodes) {}

    record Results(List<Step> steps, Map<String, Double> recordedNanos) {}

    /**
     * @param work the amounts that the prediction is made of
     * @param speeds the machine's, just after the run
     */
    record Step(
            double predictedSeconds,
            double examplesPerSecond,
            Optional<Double> cacheHitRate,
            Optional<Double> predictedHitRate,
            Map<String, Double> work,
            Speeds speeds) {}

    private record Trained(Optional<Double> cacheHitRate) {}

    private Steps() {}

    static Results measure(Path file) throws IOException {
        List<Step> steps = Json.read(Files.readString(file), Plans.class, file).runs().stream()
                .map(Steps::measure)
                .toList();
        return new Results(steps, byWork(Work::recordedNanos));
    }

    private static Step measure(Run run) {
        Path log = Path.of(run.log());
        Path settings = Path.of(run.settings());
        Optional<PlannedCluster> cluster =
                Optional.of(run.nodes()).filter(nodes -> nodes > 0).map(nodes -> new PlannedCluster(nodes, 1));
        PredictedPlan plan = new PlanningRun(
                        Overrides.NONE.withFile(settings), List.of(log), List.of(), cluster, new TrainingListener() {})
                .plan();
        Trainer trainer = Trainer.on(log).config(settings);
        cluster.ifPresent(planned -> trainer.nodes(planned.nodes()));
        Path model = settings.resolveSibling("model");
        TrainingResult result = trainer.train(model);
        FileIo.deleteTree(model);
        return new Step(
                plan.predictedStepSeconds().orElseThrow(),
                result.examplesPerSecond(),
                Json.read(result.toJson(), Trained.class, model).cacheHitRate(),
                plan.plan().tables().getFirst().cacheHitRate(),
                byWork(plan.work().orElseThrow()::of),
                SpeedProbe.measure());
    }

    private static Map<String, Double> byWork(ToDoubleFunction<Work> figure) {
        return Stream.of(Work.values()).collect(Collectors.toMap(Work::name, figure::applyAsDouble));
    }
}
