package dev.sparrow.runtime.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What the devices of a run are to do next, and from where: step 0, or a manifest that holds the weights so far.
 *
 * @param rows those of an epoch, without the held-out ones
 */
record Assignment(
        Settings settings,
        ModelSpec model,
        Map<String, TableLoad> loads,
        Progress progress,
        long rows,
        Task task,
        long stepsDone,
        Optional<Path> manifest,
        Optional<Path> initialWeights) {
    /** Each goes on with those after it. */
    enum Task {
        TRAIN,
        SAVE,
        EVALUATE
    }

    static Assignment first(
            Inputs files,
            boolean hasTests,
            Optional<Path> initialWeights,
            Settings settings,
            Optional<Resumption> resumed) {
        Log log = files.training();
        double holdout = hasTests ? 0 : settings.train().holdout();
        Optional<Manifest> earlier = resumed.map(Resumption::manifest);
        // A resumed run has no more need of the file, which may be gone.
        Optional<String> start = initialWeights.filter(Files::isRegularFile).map(FileIo::checksumOf);
        resumed.ifPresent(saved -> saved.requireSame(files.identities(), start, holdout));
        Inference.Result inferred = files.infer(settings, earlier.map(Manifest::model));
        // A checkpoint's own shuffle and split hold, whatever a later version would choose.
        Progress progress = earlier.map(Manifest::progress)
                .orElseGet(() -> new Progress(
                        FileIo.randomName(),
                        files.identities(),
                        start,
                        holdout,
                        settings.train().stopsEarly() ? EarlyStopping.validationShare(log.rows(), holdout) : 0,
                        InputOrder.of(log, settings.train(), inferred.model().schema())
                                .maxWindowBlocks(),
                        Progress.Position.START,
                        Optional.empty()));
        long rows =
                new BlockEncoder(log, inferred.model(), true, Split.training(holdout + progress.validation())).rows();
        if (rows == 0) {
            throw new BadInputException(
                    "All " + log.rows() + " rows are held out, and none is left to train on. Lower train.holdout.");
        }
        var fresh = new Assignment(
                settings,
                inferred.model(),
                inferred.loads(),
                progress,
                rows,
                Task.TRAIN,
                0,
                Optional.empty(),
                initialWeights);
        return resumed.map(saved -> fresh.from(saved.file(), saved.manifest(), Task.TRAIN))
                .orElse(fresh);
    }

    /** A finished model is only evaluated, whatever the task. */
    Assignment from(Path file, Manifest saved, Task next) {
        return new Assignment(
                settings,
                model,
                loads,
                saved.progress(),
                rows,
                saved.ending().isPresent() ? Task.EVALUATE : next,
                saved.step(),
                Optional.of(file),
                Optional.empty());
    }

    Assignment with(Settings other) {
        return new Assignment(other, model, loads, progress, rows, task, stepsDone, manifest, initialWeights);
    }

    Blueprint blueprint() {
        return Blueprint.of(model, loads, settings);
    }

    long stepsPerEpoch() {
        return Math.ceilDiv(rows, settings.train().batchSize());
    }

    /** Empty if the run has a set number of epochs, or too few rows to spare some. */
    Optional<EarlyStopping> earlyStopping() {
        return progress.validation() > 0 ? Optional.of(new EarlyStopping(stepsPerEpoch())) : Optional.empty();
    }

    int mostEpochs() {
        return earlyStopping().isPresent()
                ? EarlyStopping.MOST_EPOCHS
                : settings.train().epochs();
    }

    /** The steps that the run is sure to make. */
    long leastSteps() {
        return stepsPerEpoch() * settings.train().epochs();
    }

    InputOrder order(Log log) {
        return new InputOrder(
                log.blocks(),
                mostEpochs(),
                settings.train().shuffle(),
                settings.train().seed(),
                progress.windowBlocks());
    }

    InputOrder.Cursor cursor() {
        Progress.Position position = progress.position();
        return new InputOrder.Cursor(position.epoch(), position.window(), position.rowsTaken());
    }
}
