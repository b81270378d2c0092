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
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the devices of a run are to do next, and from where: step 0, or a manifest that holds the weights so far.
 *
 * @param rows those of an epoch, without the held-out ones
 * @param validates whether it stops early
 * @param initialWeights a safetensors file, or the manifest of the parent
 */
record Assignment(
        Settings settings,
        ModelSpec model,
        Map<String, TableLoad> loads,
        Progress progress,
        long rows,
        boolean validates,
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
            Inputs files, RunFiles paths, Settings settings, Optional<Parent> parent, Optional<Resumption> resumed) {
        Log log = files.training();
        double holdout = paths.tests().isEmpty() ? settings.train().holdout() : 0;
        Optional<Manifest> earlier = resumed.map(Resumption::manifest);
        // A resumed run has no more need of the file, which may be gone.
        Optional<String> start =
                paths.initialWeights().filter(Files::isRegularFile).map(FileIo::checksumOf);
        resumed.ifPresent(saved -> saved.requireSame(files.identities(), start, parent.map(Parent::identity), holdout));
        Inference.Result inferred = earlier.filter(
                        saved -> saved.progress().parent().isPresent())
                .map(Manifest::model)
                .or(() -> parent.filter(_ -> earlier.isEmpty()).map(given -> given.modelFor(settings)))
                .map(frozen -> files.readFor(new Inference.Result(frozen, Map.of(), List.of()), settings))
                .orElseGet(() -> files.infer(settings, earlier.map(Manifest::model)));
        boolean setsRowsAside =
                settings.train().stopsEarly() && paths.validation().isEmpty();
        // A checkpoint's own shuffle and split hold, whatever a later version would choose.
        Progress progress = earlier.map(Manifest::progress)
                .orElseGet(() -> new Progress(
                        FileIo.randomName(),
                        files.identities(),
                        start,
                        holdout,
                        setsRowsAside
                                ? EarlyStopping.validationShare(
                                        log.rows(),
                                        holdout,
                                        settings.data().files().negativeSampleRate() < 1)
                                : 0,
                        InputOrder.of(log, settings.train(), inferred.model().schema())
                                .maxWindowBlocks(),
                        settings.train().byInput() ? log.blocksByPath() : List.of(),
                        parent.map(Parent::identity),
                        Progress.Position.START,
                        Optional.empty()));
        long rows =
                new BlockEncoder(log, inferred.model(), true, Split.training(holdout + progress.validation())).rows();
        if (rows == 0) {
            throw new BadInputException(
                    "All " + log.rows() + " rows are held out, and none is left to train on. Lower train.holdout.");
        }
        boolean validates = progress.validation() > 0
                || (settings.train().stopsEarly() && files.validation().rows() > 0);
        ModelSpec model = earlier.isPresent()
                ? inferred.model()
                : inferred.model()
                        .withOffset(StrictMath.log(settings.data().files().negativeSampleRate()));
        var fresh = new Assignment(
                settings,
                model,
                inferred.loads(),
                progress,
                rows,
                validates,
                Task.TRAIN,
                firstStepOf(progress),
                Optional.empty(),
                paths.initialWeights().or(() -> parent.map(Parent::file)));
        return resumed.map(saved -> fresh.from(saved.file(), saved.manifest(), Task.TRAIN))
                .orElse(fresh);
    }

    /** A finished model is only evaluated, whatever the task. */
    Assignment from(Path file, Manifest saved, Task next) {
        return new Assignment(
                settings,
                saved.model(),
                loads,
                saved.progress(),
                rows,
                validates,
                saved.ending().isPresent() ? Task.EVALUATE : next,
                saved.step(),
                Optional.of(file),
                Optional.empty());
    }

    Assignment with(Settings other) {
        return new Assignment(
                other, model, loads, progress, rows, validates, task, stepsDone, manifest, initialWeights);
    }

    Blueprint blueprint() {
        return Blueprint.of(model, loads, settings);
    }

    long stepsPerEpoch() {
        return Math.ceilDiv(rows, settings.train().batchSize());
    }

    /** Empty if the run has a set number of epochs, or too few rows to spare some. */
    Optional<EarlyStopping> earlyStopping() {
        return validates ? Optional.of(new EarlyStopping(firstStepOf(progress), stepsPerEpoch())) : Optional.empty();
    }

    int mostEpochs() {
        return earlyStopping().isPresent()
                ? EarlyStopping.MOST_EPOCHS
                : settings.train().epochs();
    }

    /** The steps that the run is sure to make. */
    long leastSteps() {
        return firstStepOf(progress) + stepsPerEpoch() * settings.train().epochs();
    }

    InputOrder order(Log log) {
        return new InputOrder(
                progress.stretches().isEmpty() ? List.of(log.blocks()) : progress.stretches(),
                mostEpochs(),
                settings.train().shuffle(),
                settings.train().seed(),
                progress.windowBlocks());
    }

    InputOrder.Cursor cursor() {
        Progress.Position position = progress.position();
        return new InputOrder.Cursor(position.epoch(), position.window(), position.rowsTaken());
    }

    private static long firstStepOf(Progress progress) {
        return progress.parent().map(Progress.Parent::step).orElse(0L);
    }
}
