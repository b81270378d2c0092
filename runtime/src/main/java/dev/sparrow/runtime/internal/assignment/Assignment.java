package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.WantedRows;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.internal.checkpoint.ModelWeights;
import dev.sparrow.runtime.internal.shard.RuntimeSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What the devices of a run are to do next, and from where: step 0, or a manifest that holds the weights so far.
 *
 * @param rows those of an epoch, without the held-out ones
 * @param logOdds the logit of the share of positives in the files that it trains on first
 * @param validates whether it looks at validation rows, which with {@code epochs = auto} stop it early
 * @param initialWeights a safetensors file, or the manifest of the parent
 */
public record Assignment(
        Settings settings,
        ModelSpec model,
        Map<String, TableLoad> loads,
        Progress progress,
        long rows,
        double logOdds,
        boolean validates,
        Task task,
        long stepsDone,
        Optional<Path> manifest,
        Optional<Path> initialWeights) {
    /** Each goes on with those after it. */
    public enum Task {
        TRAIN,
        SAVE,
        EVALUATE
    }

    /** A finished model is only evaluated, whatever the task. */
    public Assignment from(Path file, Manifest saved, Task next) {
        return new Assignment(
                settings,
                saved.model(),
                loads,
                saved.progress(),
                rows,
                logOdds,
                validates,
                saved.ending().isPresent() ? Task.EVALUATE : next,
                saved.step(),
                Optional.of(file),
                Optional.empty());
    }

    public Assignment with(ModelSpec other) {
        return new Assignment(
                settings, other, loads, progress, rows, logOdds, validates, task, stepsDone, manifest, initialWeights);
    }

    public Assignment with(Progress other) {
        return new Assignment(
                settings, model, loads, other, rows, logOdds, validates, task, stepsDone, manifest, initialWeights);
    }

    /** The checkpoint that it is to save as the model. That is only scored with, so its rows can stay in their files. */
    public Optional<SavedModel> openKept() {
        return manifest.filter(_ -> task == Task.SAVE).map(file -> SavedModel.openPart(file, WantedRows.ALL));
    }

    /** Those of its last save; or else of its parent, of its safetensors file, or of step 0. */
    public void loadInto(ModelWeights weights) {
        if (manifest.isPresent()) {
            weights.load(manifest.get());
        } else if (progress.parent().isPresent()) {
            // A stream never ends, and so is never calibrated. Its bias takes over what the parent's calibration found,
            // and learns on.
            weights.inherit(
                    initialWeights.orElseThrow(),
                    progress.parent().get(),
                    settings,
                    progress.stream().isPresent());
        } else if (initialWeights.isPresent()) {
            weights.initializeFrom(initialWeights.get());
        } else {
            weights.initialize(startsAuto() ? OptionalDouble.of(logOdds) : OptionalDouble.empty());
        }
    }

    public RuntimeSpec runtimeSpec() {
        return RuntimeSpec.of(model, loads, settings);
    }

    long stepsPerEpoch() {
        return Math.ceilDiv(rows, settings.train().batchSize());
    }

    /** Whether the run chooses its own first weights, and not those of a file or a parent. */
    public boolean startsAuto() {
        return settings.modelIsAuto()
                && model.retrieval().isEmpty()
                && progress.parent().isEmpty()
                && progress.initialWeights().isEmpty();
    }

    /** Whether crosses and trees are fitted once the network is trained. */
    public boolean hasEnsemble() {
        if (progress.parent().isPresent()) {
            return progress.parent().get().isEnsemble()
                    && settings.modelIsAuto()
                    && settings.train().epochs() > 0;
        }
        return startsAuto()
                && AutoModel.suitsEnsemble(model, settings)
                && new ExampleSample(this, () -> {}).holdsEnough();
    }

    /** Whether the run has held-out events to learn once it has found its best checkpoint. */
    public boolean hasLastPass() {
        return model.retrieval().isPresent() && progress.validation() > 0;
    }

    /** Empty if the run saves its last weights as they are. One with set epochs pauses once, at its end, if it validates or has an ensemble. */
    public Optional<EarlyStopping> earlyStopping() {
        if (progress.isInLastPass()) {
            return Optional.empty();
        }
        if (stopsEarly() && model.retrieval().isPresent()) {
            return Optional.of(EarlyStopping.forEvents(stepsPerEpoch(), rows));
        }
        if (stopsEarly()) {
            return Optional.of(new EarlyStopping(
                    progress.firstStep(),
                    stepsPerEpoch(),
                    mostEpochs(),
                    EarlyStopping.patience(
                            settings.modelIsAuto(),
                            rows,
                            model.schema().targets().labels().size())));
        }
        return validates || hasEnsemble()
                ? Optional.of(new EarlyStopping(progress.firstStep(), stepsPerEpoch() * mostEpochs(), 1, 1))
                : Optional.empty();
    }

    private boolean stopsEarly() {
        return validates && settings.train().stopsEarly();
    }

    int mostEpochs() {
        if (!stopsEarly()) {
            return settings.train().epochs();
        }
        if (model.retrieval().isPresent()) {
            return EarlyStopping.forEvents(stepsPerEpoch(), rows).mostEpochs();
        }
        long ids = model.schema().idCounts().values().stream()
                .mapToLong(IdCount::ids)
                .sum();
        return EarlyStopping.mostEpochs(settings.modelIsAuto(), rows, ids);
    }

    /** The steps that the run is sure to make. */
    public long leastSteps() {
        return progress.firstStep() + stepsPerEpoch() * settings.train().epochs();
    }

    public InputOrder order(Dataset dataset) {
        return new InputOrder(
                progress.stretches().isEmpty() ? List.of(dataset.blocks()) : progress.stretches(),
                mostEpochs(),
                settings.train().shuffle(),
                settings.train().seed(),
                progress.windowBlocks(),
                progress.slices(),
                progress.strata());
    }

    public InputOrder.Cursor cursor() {
        Progress.Position position = progress.position();
        return new InputOrder.Cursor(position.epoch(), position.window(), position.rowsTaken());
    }
}
