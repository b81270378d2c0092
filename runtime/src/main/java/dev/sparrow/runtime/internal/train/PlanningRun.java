package dev.sparrow.runtime.internal.train;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.DatasetUse;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.device.internal.Devices;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.AutoModel;
import dev.sparrow.runtime.internal.assignment.EventAssignment;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.process.JvmOptions;
import dev.sparrow.runtime.internal.shard.RuntimeSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the plan that a run would, from settings alone or with its data. The listener hears how the columns are read. */
public record PlanningRun(
        Overrides overrides,
        List<Path> inputs,
        List<Path> items,
        Optional<PlannedCluster> cluster,
        TrainingListener listener) {
    public PredictedPlan plan() {
        JvmOptions.require();
        Settings settings = overrides.settings();
        if (inputs.isEmpty()) {
            return plan(RuntimeSpec.ofNamedTables(settings), settings);
        }
        if (settings.data().events().isPresent()) {
            var files = new RunFiles(inputs, List.of(), List.of(), items, Optional.empty(), Optional.empty());
            return new EventAssignment(files, settings, Optional.empty(), listener::reading, listener::note)
                    .prepare(List.of(), prepared -> {
                        RunNotes.of(prepared.towers().model()).forEach(listener::note);
                        return plan(
                                RuntimeSpec.of(
                                        prepared.towers().model(),
                                        prepared.towers().loads(),
                                        prepared.settings()),
                                prepared.settings());
                    });
        }
        RunFiles.requireNoCatalogue(items);
        try (var dataset =
                Dataset.open(inputs, ReadOptions.forTraining(settings.data()), DatasetUse.inOrder(listener::reading))) {
            Settings sized = settings.forRows(dataset.rows());
            Inference.Result inferred = Inference.infer(dataset, sized);
            ModelSpec model = AutoModel.settle(inferred.model(), sized, Optional.empty());
            Stream.of(dataset.notes(model.schema()), inferred.notes(), RunNotes.of(model))
                    .flatMap(List::stream)
                    .forEach(listener::note);
            return plan(RuntimeSpec.of(model, inferred.loads(), sized), sized);
        }
    }

    private PredictedPlan plan(RuntimeSpec runtimeSpec, Settings settings) {
        List<DeviceSettings> devices =
                cluster.map(nodes -> nodes.devices(settings)).orElseGet(() -> Devices.sized(settings.devices()));
        return runtimeSpec.predict(runtimeSpec.plan(settings.withDevices(devices)), settings);
    }
}
