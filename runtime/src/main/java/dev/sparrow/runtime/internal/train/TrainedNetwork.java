package dev.sparrow.runtime.internal.train;

import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.ensemble.EnsembleStage;
import dev.sparrow.runtime.internal.report.History;
import java.nio.file.Path;

/**
 * A run that has halted before its final save.
 *
 * @param assignment what is left to do. Its manifest is the checkpoint to keep
 */
public record TrainedNetwork(Assignment assignment, RunFigures measured, History history) {
    /** For a run whose other settings train the same network. */
    public TrainedNetwork as(Assignment other) {
        Path file = assignment.manifest().orElseThrow();
        return new TrainedNetwork(other.from(file, Manifest.read(file), Assignment.Task.SAVE), measured, history);
    }

    public TrainedNetwork with(EnsembleStage.Result result) {
        return new TrainedNetwork(Supervisor.withEnsemble(assignment, result), measured, history);
    }
}
