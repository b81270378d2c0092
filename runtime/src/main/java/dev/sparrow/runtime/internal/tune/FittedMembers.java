package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.internal.EnsembleSettings;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.ensemble.EnsembleStage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps the regression and trees of the best trial in memory, so that a trial of the network need not fit them. For one thread. */
final class FittedMembers implements AutoCloseable {
    /** With more, the heap may not hold two fits. */
    private static final int MOST_ROWS_FOR_TWO = 100_000;

    private final Map<EnsembleSettings, EnsembleStage> stages = new HashMap<>();
    private final RunDatasets datasets;
    private final Runnable stopIfWanted;

    FittedMembers(RunDatasets datasets, Runnable stopIfWanted) {
        this.datasets = datasets;
        this.stopIfWanted = stopIfWanted;
    }

    /** Fits them unless they are here. */
    EnsembleStage of(Assignment assignment) {
        EnsembleSettings settings = assignment.settings().ensemble();
        if (!stages.containsKey(settings)
                && stages.values().stream().anyMatch(stage -> stage.rows() > MOST_ROWS_FOR_TWO)) {
            close();
        }
        return stages.computeIfAbsent(
                settings, _ -> new EnsembleStage(assignment, datasets, Optional.empty(), stopIfWanted));
    }

    void keepOnly(EnsembleSettings settings) {
        Optional<EnsembleStage> kept = Optional.ofNullable(stages.remove(settings));
        close();
        kept.ifPresent(stage -> stages.put(settings, stage));
    }

    @Override
    public void close() {
        stages.values().forEach(EnsembleStage::close);
        stages.clear();
    }
}
