package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.saved.RunFigures;
import java.util.Map;

/**
 * Where a search stands after its trials so far.
 *
 * @param usualTrees what the first trial allowed each forest
 */
record Standing(Best best, Leader leader, @Within int usualTrees) {
    /** The trial that would be saved. The seconds are those of its parts, in whichever trials they were fitted. */
    record Best(
            int trial,
            Map<String, String> settings,
            Validation validation,
            Checkpoint network,
            double networkSeconds,
            double memberSeconds) {
        double seconds() {
            return networkSeconds + memberSeconds;
        }
    }

    /** It lies in the folder of the trial that trained it. */
    record Checkpoint(int trial, long step, RunFigures measured) {}

    /** The network with the lowest loss of its own, however slight its lead. The next ones are changes to it. */
    record Leader(Map<String, String> settings, LearningCurve curve) {}
}
