package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The files of a run, opened: those to train on, and those to evaluate on. */
record Inputs(Log training, Log test) implements AutoCloseable {
    private static final String TRAINING = "training.paths";
    private static final String TEST = "test.paths";

    static Inputs open(List<Path> training, List<Path> tests, Settings settings) {
        Log log = Log.open(training);
        try {
            return new Inputs(log, Log.open(tests));
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    /** Opens, in another process, what {@link #share} left in the folder. */
    static Inputs attach(Path folder, Settings settings) {
        try {
            return open(
                    Files.readAllLines(folder.resolve(TRAINING)).stream()
                            .map(Path::of)
                            .toList(),
                    Files.readAllLines(folder.resolve(TEST)).stream()
                            .map(Path::of)
                            .toList(),
                    settings);
        } catch (IOException e) {
            throw Wording.cannot("read", folder, e);
        }
    }

    /** Works out the model. A saved one holds instead, whatever a later version would infer. The rows are counted only after this. */
    Inference.Result infer(Settings settings, Optional<ModelSpec> saved) {
        Inference.Result inferred = Inference.infer(training, settings);
        return new Inference.Result(saved.orElse(inferred.model()), inferred.loads());
    }

    /** What a user should hear of how the files were read. */
    List<String> notes() {
        return List.of();
    }

    /** Leaves in an empty folder on shared storage all that other processes need to read the same rows. */
    void share(Path folder) {
        try {
            Files.write(folder.resolve(TRAINING), pathsOf(training));
            Files.write(folder.resolve(TEST), pathsOf(test));
        } catch (IOException e) {
            throw Wording.cannot("write to", folder, e);
        }
    }

    /** The training files, as a checkpoint knows them. */
    List<Progress.Input> identities() {
        return training.files().stream()
                .map(file -> new Progress.Input(file.path().toString(), file.rows(), file.checksum()))
                .toList();
    }

    @Override
    public void close() {
        try (training) {
            test.close();
        }
    }

    private static List<String> pathsOf(Log log) {
        return log.files().stream()
                .map(file -> file.path().toAbsolutePath().toString())
                .toList();
    }
}
