package dev.sparrow.runtime.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a run begins: at step 0 with a model inferred from its log, or where an earlier start left off.
 *
 * @param rows those of an epoch, without the held-out ones
 */
record Beginning(
        Settings settings,
        ModelSpec model,
        Map<String, TableLoad> loads,
        Progress progress,
        long rows,
        Optional<Resumption> resumed) {
    static Beginning of(
            Inputs files,
            boolean hasTests,
            Optional<Path> initialWeights,
            Settings settings,
            Optional<Resumption> resumed) {
        double holdout = hasTests ? 0 : settings.train().holdout();
        Log log = files.training();
        List<Progress.Input> inputs = files.identities();
        // A resumed run has no more need of the file, which may be gone.
        Optional<String> start = initialWeights.filter(Files::isRegularFile).map(FileIo::checksumOf);
        resumed.ifPresent(earlier -> earlier.requireSame(inputs, start, holdout));
        Inference.Result inferred =
                files.infer(settings, resumed.map(earlier -> earlier.manifest().model()));
        long rows = Split.training(holdout).countIn(log);
        if (rows == 0) {
            throw new BadInputException(
                    "All " + log.rows() + " rows are held out, and none is left to train on. Lower train.holdout.");
        }
        ModelSpec model = inferred.model();
        int windowBlocks = InputOrder.of(log, settings.train(), model.schema()).maxWindowBlocks();
        Progress progress = resumed.map(earlier -> earlier.manifest().progress())
                .orElseGet(() -> new Progress(FileIo.randomName(), inputs, start, holdout, windowBlocks, 0, 0, 0, 0));
        return new Beginning(settings, model, inferred.loads(), progress, rows, resumed);
    }

    long stepsDone() {
        return resumed.map(earlier -> earlier.manifest().step()).orElse(0L);
    }

    long stepsInAll() {
        return Math.ceilDiv(rows, settings.train().batchSize())
                * settings.train().epochs();
    }

    InputOrder order(Log log) {
        TrainSettings train = settings.train();
        return new InputOrder(log.blocks(), train.epochs(), train.shuffle(), train.seed(), progress.windowBlocks());
    }

    InputOrder.Cursor cursor() {
        return new InputOrder.Cursor(progress.epoch(), progress.window(), progress.rowsTaken());
    }
}
