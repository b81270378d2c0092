package dev.sparrow.runtime.quality;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.internal.evaluate.ScoringRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Trains and evaluates as a user would. */
final class Models {
    /** The figures that only the JSON of a result has. */
    record Printed(
            Optional<List<Double>> aucInterval, Optional<Double> normalizedEntropy, Optional<Boolean> beatsConstant) {}

    record Trained(Path folder, TrainingResult result, List<String> notes) {
        Printed json() {
            return Json.read(result.toJson(), Printed.class, Path.of("result"));
        }

        Optional<Ensemble> ensemble() {
            return Manifest.read(folder.resolve("sparrow.manifest")).model().ensemble();
        }

        BinaryMetrics on(Path log) {
            return evaluate(log).firstBinary().orElseThrow();
        }

        Evaluation evaluate(Path log) {
            return new ScoringRun(folder, List.of(log), Overrides.NONE, new TrainingListener() {})
                    .evaluate(Optional.empty())
                    .metrics();
        }
    }

    private Models() {}

    /** With no settings, in a folder beside the log. */
    static Trained train(Path log) {
        return train(Trainer.on(log).label(KnownLog.LABEL), log.resolveSibling(log.getFileName() + ".model"));
    }

    static Trained train(Trainer trainer, Path folder) {
        List<String> notes = new ArrayList<>();
        return new Trained(folder, trainer.listener(onNote(notes::add)).train(folder), notes);
    }

    static TrainingListener onNote(Consumer<String> action) {
        return new TrainingListener() {
            @Override
            public void note(String line) {
                action.accept(line);
            }
        };
    }
}
