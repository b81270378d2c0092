package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.csv.ReadOptions;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.engine.internal.device.Devices;
import dev.sparrow.planner.internal.Plan;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Makes the plan that a run would, from settings alone or with its data. */
public record PlanningRun(Overrides overrides, List<Path> inputs) {
    public Plan plan() {
        JvmOptions.require();
        Settings settings = overrides.settings();
        if (inputs.isEmpty()) {
            return plan(Blueprint.ofNamedTables(settings), settings);
        }
        try (var log = Log.open(inputs, ReadOptions.forTraining(settings.data()))) {
            Settings sized = settings.forRows(log.rows());
            Inference.Result inferred = Inference.infer(log, sized);
            return plan(
                    Blueprint.of(AutoModel.settle(inferred.model(), sized, Optional.empty()), inferred.loads(), sized),
                    sized);
        }
    }

    private static Plan plan(Blueprint blueprint, Settings settings) {
        return blueprint.plan(settings.withDevices(Devices.sized(settings.devices())));
    }
}
