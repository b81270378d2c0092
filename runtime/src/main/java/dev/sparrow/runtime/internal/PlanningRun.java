package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.csv.ReadOptions;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.planner.internal.Plan;
import java.nio.file.Path;
import java.util.List;

/** Makes the plan that a run would, from settings alone or with its data. */
public record PlanningRun(Overrides overrides, List<Path> inputs) {
    public Plan plan() {
        JvmOptions.require();
        Settings settings = overrides.settings();
        if (inputs.isEmpty()) {
            return Blueprint.ofNamedTables(settings).plan(settings);
        }
        try (var log = Log.open(inputs, ReadOptions.forTraining(settings.data()))) {
            Settings sized = settings.forRows(log.rows());
            Inference.Result inferred = Inference.infer(log, sized);
            return Blueprint.of(inferred.model(), inferred.loads(), sized).plan(sized);
        }
    }
}
