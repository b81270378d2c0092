package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.infer.BatchRoom;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.infer.StreamTables;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.StreamFolder;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.internal.checkpoint.ParentModel;
import dev.sparrow.runtime.internal.checkpoint.Resumption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Makes the first assignment of a run on a stream: from its first events, from its parent, or from where it had got to. */
public record StreamAssignment(Settings given, Optional<CustomNetwork> network) {
    /** Smaller than for a file, since each event is seen only once. */
    public static final int USUAL_BATCH = 128;

    /** That of a log of some thousands of steps. A stream's length is not known, and it has to keep up with change. */
    private static final float DENSE_RATE = 1e-3f;

    /** An ensemble's crosses and trees stay as they are, so the network needs a share in which to learn. */
    private static final float LEAST_NETWORK_SHARE = 0.25f;

    /** A stream cannot stop for a bad record, and ends a batch early rather than run out of room. */
    public static Overrides forStream(Overrides overrides) {
        return overrides.with("data.bad-rows", "skip").with("train.max-ids-per-batch", "auto");
    }

    public static void requireFit(Settings settings) {
        if (settings.data().events().isPresent()) {
            throw new BadInputException(
                    "--follow learns a label. To recommend from newer events, train on all of them again, with --publish.");
        }
        if (settings.train().schedule().needsLength()) {
            throw new BadInputException(
                    "A stream has no last step to decay toward. Set train.decay-steps, or train.decay = none.");
        }
    }

    public Assignment fromEvents(Dataset first, StreamPosition start, Consumer<String> note) {
        Settings settings = settings();
        Inference.Result inferred = Inference.infer(first, settings);
        inferred.notes().forEach(note);
        ModelSpec roomy = StreamTables.withRoomToGrow(inferred, first.rows(), settings);
        ModelSpec model = network.map(own -> own.applyTo(roomy, settings))
                .orElseGet(() -> AutoModel.settle(roomy, settings, Optional.empty()));
        return fresh(
                withDenseRate(model, DENSE_RATE),
                Optional.empty(),
                start,
                AssignmentFactory.logOdds(inferred.classWeights()));
    }

    /** If the parent has followed the same source, the run reads on from where that stopped. */
    public Assignment fromParent(ParentModel parent) {
        ModelSpec old = parent.manifest().model();
        List<String> columns = Stream.concat(
                        old.schema().targets().names().stream(),
                        old.schema().columns().stream().map(Column::name))
                .distinct()
                .toList();
        ModelSpec model = parent.modelFor(
                settings(), new Header(columns, Collections.nCopies(columns.size(), Header.Type.TEXT), "", true));
        network.ifPresent(own -> own.requireSame(model));
        return fresh(
                withEnsembleOf(
                        parent.manifest(),
                        withDenseRate(model, Math.min(DENSE_RATE, old.dense().learningRate()))),
                Optional.of(parent),
                StreamPosition.at(parent.manifest().progress().stream()
                        .map(StreamPosition::places)
                        .orElse(List.of())),
                0);
    }

    /** A run that never ends may change its rates on the way. */
    public Assignment resumed(Resumption saved, Optional<ParentModel> parent, ModelFolder folder) {
        Manifest manifest = saved.manifest();
        saved.requireSameStream(parent.map(ParentModel::identity));
        ModelSpec old = manifest.model();
        network.ifPresent(own -> own.requireSame(old.with(Optional.empty())));
        Settings settings = given.forTables(old.tableNames());
        ModelSpec model = old.with(
                old.tables().stream()
                        .map(table -> ParentModel.withRates(table, settings))
                        .toList(),
                settings.denseRateIsAuto()
                        ? settings.model().withRate(old.dense().learningRate())
                        : settings.model());
        Path checkpoint = manifest.ending().isPresent() ? StreamFolder.reopen(folder) : saved.file();
        return assignment(model, manifest.progress(), 0, manifest.step(), Optional.of(checkpoint), Optional.empty());
    }

    private Settings settings() {
        return given.withAutoBatchSize(USUAL_BATCH);
    }

    private ModelSpec withDenseRate(ModelSpec model, float rate) {
        boolean chooses = given.denseRateIsAuto() && model.dense().optimizer() == Optimizer.ADAM;
        return chooses ? model.with(model.tables(), model.dense().withRate(rate)) : model;
    }

    /** Only the network's share of a step reaches the score, so its tables take longer ones. An earlier stream's have that already. */
    private ModelSpec withEnsembleOf(Manifest parent, ModelSpec model) {
        Optional<Ensemble> ensemble = parent.model().ensemble().map(StreamAssignment::withRoomToLearn);
        float share = ensemble.filter(_ -> parent.progress().stream().isEmpty())
                .map(Ensemble::networkShare)
                .orElse(1f);
        List<TableSpec> tables = model.tables().stream()
                .map(table -> given.table(table.name()).learningRate().isEmpty()
                        ? table.withRates(table.learningRate() / share, table.weightDecay())
                        : table)
                .toList();
        return model.with(tables, model.dense()).with(ensemble);
    }

    private static Ensemble withRoomToLearn(Ensemble old) {
        return old.networkShare() >= LEAST_NETWORK_SHARE
                ? old
                : new Ensemble(
                        LEAST_NETWORK_SHARE,
                        old.constant() * (1 - LEAST_NETWORK_SHARE) / (1 - old.networkShare()),
                        old.additive());
    }

    private Assignment fresh(ModelSpec model, Optional<ParentModel> parent, StreamPosition start, double logOdds) {
        Progress progress = Progress.ofStream(
                FileIo.randomName(),
                parent.map(ParentModel::identity),
                given.train().batchSizeIsAuto(),
                0,
                start);
        List<Double> offsets = model.schema()
                .targets()
                .firstOffset(StrictMath.log(given.data().files().negativeSampleRate()));
        return assignment(
                model.withOffsets(offsets),
                progress,
                logOdds,
                progress.firstStep(),
                Optional.empty(),
                parent.map(ParentModel::file));
    }

    /** The loads follow the model alone, so that every start makes the same plan. */
    private Assignment assignment(
            ModelSpec model,
            Progress progress,
            double logOdds,
            long step,
            Optional<Path> manifest,
            Optional<Path> parent) {
        Settings settings = settings();
        return new Assignment(
                settings,
                model,
                BatchRoom.streamLoads(model, settings.train()),
                progress,
                1,
                logOdds,
                false,
                Assignment.Task.TRAIN,
                step,
                manifest,
                parent);
    }
}
