package dev.sparrow.runtime.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.csv.ReadOptions;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Screening;
import dev.sparrow.data.internal.input.SharedLog;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The files of a run, opened: those to train on, and those to evaluate on. */
final class Inputs implements AutoCloseable {
    private static final String TRAINING = "training";
    private static final String TEST = "test";

    private final Log training;
    private final Log test;
    private final List<String> notes = new ArrayList<>();

    private Inputs(Log training, Supplier<Log> test) {
        this.training = training;
        try {
            this.test = test.get();
        } catch (RuntimeException e) {
            training.close();
            throw e;
        }
    }

    static Inputs open(List<Path> training, List<Path> tests, Settings settings) {
        ReadOptions options = ReadOptions.forTraining(settings.data());
        Log log = Log.open(training, options);
        return new Inputs(log, () -> Log.open(tests, options.after(log.files().getFirst())));
    }

    /** Opens, in another process, what {@link #share} left in the folder. The same rows are skipped, with no call of {@link #infer}. */
    static Inputs attach(Path folder, Settings settings) {
        return new Inputs(
                new SharedLog(folder, TRAINING).attach(settings.data().files()),
                () -> new SharedLog(folder, TEST).attach(settings.data().files()));
    }

    Log training() {
        return training;
    }

    Log test() {
        return test;
    }

    /** Works out the model. A saved one holds instead, whatever a later version would infer. The rows are counted only after this. */
    Inference.Result infer(Settings settings, Optional<ModelSpec> saved) {
        Inference.Result inferred = Inference.infer(training, settings);
        ModelSpec model = saved.orElse(inferred.model());
        notes.clear();
        for (Log log : List.of(training, test)) {
            if (settings.data().skipBadRows()) {
                Screening.skipBadRows(log, model, true);
            }
            notes.addAll(log.notes(model.schema()));
        }
        if (2 * training.skippedRows() > training.rows()) {
            throw new BadInputException("Most of the rows are bad, so the files are probably misread. "
                    + training.notes(model.schema()).getLast());
        }
        notes.addAll(inferred.notes());
        return new Inference.Result(model, inferred.loads(), notes());
    }

    /** What a user should hear of how the files were read, once {@link #infer} has run. */
    List<String> notes() {
        return List.copyOf(notes);
    }

    /** Leaves in an empty folder on shared storage all that other processes need to read the same rows. Call it after {@link #infer}. */
    void share(Path folder) {
        new SharedLog(folder, TRAINING).write(training);
        new SharedLog(folder, TEST).write(test);
    }

    /** The training files, as a checkpoint knows them. */
    List<Progress.Input> identities() {
        return training.files().stream()
                .map(file -> new Progress.Input(
                        file.path().toString(), file.rows(), file.survey().checksum()))
                .toList();
    }

    @Override
    public void close() {
        try (training) {
            test.close();
        }
    }
}
