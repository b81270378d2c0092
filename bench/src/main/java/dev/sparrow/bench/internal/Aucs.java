package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.runtime.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Trains many small models in one JVM, so that its start is paid once. */
final class Aucs {
    record Runs(List<Run> runs) {}

    record Run(String log, String test, String label, Map<String, String> settings) {}

    record Result(List<Double> aucs) {}

    private Aucs() {}

    static Result measure(Path file) throws IOException {
        Path model = file.resolveSibling("model");
        List<Double> aucs = new ArrayList<>();
        for (Run run : Json.read(Files.readString(file), Runs.class, file).runs()) {
            Trainer trainer = Trainer.on(Path.of(run.log())).label(run.label()).test(Path.of(run.test()));
            run.settings().forEach(trainer::set);
            aucs.add(trainer.train(model).auc().orElseThrow());
            FileIo.deleteTree(model);
        }
        return new Result(aucs);
    }
}
