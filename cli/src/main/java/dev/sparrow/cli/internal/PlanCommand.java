package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.planner.internal.PlanText;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.runtime.internal.train.PlannedCluster;
import dev.sparrow.runtime.internal.train.PlanningRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "plan", description = "Show where each table would live, why, and how long a step should take.")
final class PlanCommand implements Runnable {
    @Parameters(
            paramLabel = "FILE",
            description = "The files to train on. Without any, the tables that the settings name are planned.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "COLUMN",
            description = "The column to predict: its name, or its position from 0. Repeat it for several.")
    List<String> labels = new ArrayList<>();

    @Mixin
    EventOptions events;

    @Option(names = "--nodes", paramLabel = "N", description = "Plan for so many nodes (default: one for each host).")
    @Nullable
    Integer nodes;

    @Option(
            names = "--hosts",
            paramLabel = "N",
            description = "Plan for nodes on so many machines like this one (default: 1).")
    @Nullable
    Integer hosts;

    @Mixin
    SettingOptions settings;

    @Mixin
    Output output;

    @Override
    public void run() {
        Overrides overrides = settings.overrides().withLabels(labels);
        for (Map.Entry<String, String> column : events.columns().entrySet()) {
            overrides = overrides.withText(column.getKey(), column.getValue());
        }
        PredictedPlan plan;
        try (var bar = ProgressBar.on(output.err())) {
            plan = new PlanningRun(overrides, files, events.items, cluster(), bar).plan();
        }
        if (files.isEmpty()) {
            output.err()
                    .println(
                            "With no data file, the dense model is not counted, and each column is taken to hold one id.");
        }
        PlanText.overMachine(plan.plan()).ifPresent(output.err()::println);
        output.result(plan, PlanText.describe(plan));
    }

    private Optional<PlannedCluster> cluster() {
        return Optional.ofNullable(nodes == null ? hosts : nodes)
                .map(count -> new PlannedCluster(count, hosts == null ? 1 : hosts));
    }
}
