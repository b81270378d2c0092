package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.infer.ClassWeights;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.model.internal.safetensors.EnsembleMetadata;
import dev.sparrow.model.internal.safetensors.LabelScales;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.internal.checkpoint.ParentModel;
import dev.sparrow.runtime.internal.checkpoint.Resumption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Makes a run's first assignment: from its files alone, from its parent, or from where it had got to. */
public record AssignmentFactory(
        RunDatasets datasets,
        RunFiles paths,
        Settings settings,
        Optional<ParentModel> parent,
        Optional<Resumption> resumed,
        Optional<CustomNetwork> network) {
    public Assignment assignment() {
        // A resumed run has no more need of the file, which may be gone.
        Optional<String> initialWeights =
                paths.initialWeights().filter(Files::isRegularFile).map(FileIo::checksumOf);
        resumed.ifPresent(saved -> saved.requireSame(
                datasets.identitiesFor(saved.manifest().progress()),
                initialWeights,
                parent.map(ParentModel::identity),
                holdout()));
        Inference.Result inferred = describeWithoutCopies();
        if (resumed.isPresent() || parent.isPresent()) {
            network.ifPresent(own -> own.requireSame(
                    resumed.map(saved -> saved.manifest().model()).orElse(inferred.model())));
        }
        // A checkpoint's own shuffle and split hold, whatever a later version would choose.
        Progress progress =
                resumed.map(saved -> saved.manifest().progress()).orElseGet(() -> start(inferred, initialWeights));
        datasets.split(inferred.model().schema(), settings, progress);
        var fresh = new Assignment(
                settings.forRows(
                        datasets.training().usedRows() + datasets.validation().rows()),
                inferred.model()
                        .withOffsets(firstOffsets(inferred.model().schema().targets())),
                inferred.loads(),
                progress,
                rowsToTrainOn(progress),
                // Inputs that are taken one after another start as the first would alone.
                logOdds(settings.train().byInput() ? inferred.classWeights().subList(0, 1) : inferred.classWeights()),
                progress.validation() > 0
                        || (settings.train().stopsEarly()
                                && datasets.validation().rows() > 0),
                Assignment.Task.TRAIN,
                progress.firstStep(),
                Optional.empty(),
                paths.initialWeights().or(() -> parent.map(ParentModel::file)));
        return resumed.map(saved -> fresh.from(saved.file(), saved.manifest(), Assignment.Task.TRAIN))
                .orElseGet(() -> fitted(fresh));
    }

    /** With the choices that wait until the rows and the batch size are known. */
    private Assignment fitted(Assignment fresh) {
        if (paths.initialWeights().isPresent() && settings.train().epochs() == 0) {
            return fresh.with(EnsembleMetadata.takeFrom(paths.initialWeights().get(), fresh.model()));
        }
        if (parent.isPresent() && settings.train().epochs() == 0) {
            return fresh.with(fresh.model().with(parent.get().manifest().model().ensemble()));
        }
        Assignment paced = fresh.with(AutoModel.withDenseRate(fresh, parent, datasets.training()));
        return paced.startsAuto() && AutoModel.suitsEnsemble(paced.model(), settings)
                ? paced.with(PoolingChoice.choose(paced, datasets))
                : paced;
    }

    /** Copies show only once there is a schema, and have misled it. A resumed run finds them as it did the first time. */
    private Inference.Result describeWithoutCopies() {
        Optional<Manifest> earlier = resumed.map(Resumption::manifest);
        Inference.Result first = describe(earlier.filter(saved ->
                saved.progress().copies() == 0 || saved.progress().parent().isPresent()));
        dropDuplicates(first.model());
        Inference.Result inferred = datasets.training().copies() == 0 ? first : describe(earlier);
        if (settings.data().duplicates() != DataSettings.Duplicates.KEEP) {
            datasets.noteCopies(inferred.model());
        }
        return inferred;
    }

    /** A run that has a parent keeps the parent's schema, and infers nothing. */
    private Inference.Result describe(Optional<Manifest> earlier) {
        // The ensemble's number is no column, and would mislead the search for copies.
        Optional<ModelSpec> saved = earlier.map(manifest -> manifest.model().with(Optional.empty()));
        Optional<ModelSpec> inherited = earlier.isPresent()
                ? saved.filter(_ -> earlier.get().progress().parent().isPresent())
                : parent.map(
                        given -> given.modelFor(settings, datasets.training().header()));
        return inherited
                .map(model -> datasets.inherit(model, forAllRows()))
                .orElseGet(() -> datasets.infer(forAllRows(), saved, this::settle));
    }

    private ModelSpec settle(ModelSpec found) {
        Optional<Path> initialWeights = paths.initialWeights().filter(file -> resumed.isEmpty() || Files.exists(file));
        ModelSpec inferred =
                initialWeights.map(file -> LabelScales.takeFrom(file, found)).orElse(found);
        return network.map(own -> own.applyTo(inferred, settings))
                .or(() -> resumed.map(saved -> saved.manifest().model())
                        .filter(saved -> saved.dense().kind() == ModelSettings.Kind.CUSTOM)
                        .map(_ -> inferred))
                .orElseGet(() -> AutoModel.settle(inferred, forAllRows(), initialWeights));
    }

    private List<Double> firstOffsets(Targets targets) {
        return IntStream.range(0, targets.labels().size())
                .mapToObj(label -> (label == 0 ? StrictMath.log(negativeSampleRate()) : 0)
                        + parent.map(earlier -> ParentModel.calibrations(earlier.manifest())
                                        .get(label))
                                .orElse(0.0))
                .toList();
    }

    /** With set epochs and nothing held out, copies mislead nobody, and may be meant as weights. */
    private void dropDuplicates(ModelSpec model) {
        DataSettings.Duplicates wanted = settings.data().duplicates();
        Optional<Long> before = resumed.map(saved -> saved.manifest().progress().copies());
        boolean drops = before.map(copies -> copies > 0).orElseGet(() -> switch (wanted) {
            case AUTO -> holdout() > 0 || settings.train().stopsEarly();
            case KEEP -> false;
            case DROP -> true;
        });
        if (drops) {
            datasets.dropDuplicates(model, wanted == DataSettings.Duplicates.DROP);
        }
        if (before.isPresent() && before.get() != datasets.training().copies()) {
            throw new BadInputException("The saved run left out " + Wording.count(before.get(), "row")
                    + " as copies, but this release finds "
                    + Wording.count(datasets.training().copies())
                    + ". Finish the run with the release that began it, or choose another --out.");
        }
    }

    private Progress start(Inference.Result inferred, Optional<String> initialWeights) {
        Dataset dataset = datasets.training();
        InputOrder order = InputOrder.of(
                dataset, forAllRows().train(), inferred.model(), inferred.loads(), inferred.labelIsSorted());
        double share = EarlyStopping.validationShare(
                dataset.usedRows(),
                holdout(),
                negativeSampleRate() < 1,
                AutoModel.suitsEnsemble(inferred.model(), settings));
        boolean setsRowsAside = settings.train().stopsEarly()
                && EarlyStopping.needsMore(datasets.validation().usedRows(), share, dataset.usedRows());
        Optional<Progress.Parent> origin = parent.map(ParentModel::identity);
        return new Progress(
                FileIo.randomName(),
                datasets.identities(),
                initialWeights,
                holdout(),
                setsRowsAside ? share : 0,
                dataset.copies(),
                Optional.of(settings.train().batchSizeIsAuto()),
                order.maxWindowBlocks(),
                order.slices(),
                order.strata(),
                settings.train().byInput() ? dataset.blocksByPath() : List.of(),
                origin.map(Progress.Parent::digest),
                origin.map(Progress.Parent::step),
                origin.map(Progress.Parent::isEnsemble),
                Progress.Position.START,
                0,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                Optional.empty());
    }

    private long rowsToTrainOn(Progress progress) {
        Dataset dataset = datasets.training();
        if (dataset.usedRows() == 0) {
            throw new BadInputException(dataset.files().getFirst().path() + " has a header but no rows.");
        }
        long rows = BlockEncoder.rows(dataset, Split.training(holdout() + progress.validation()));
        if (rows == 0) {
            throw new BadInputException("All " + dataset.usedRows()
                    + " rows are held out, and none is left to train on. Lower train.holdout.");
        }
        return rows;
    }

    /** The room for ids is measured before copies are left out, which can only make a batch smaller. */
    private Settings forAllRows() {
        return settings.forRows(
                datasets.training().rows() + datasets.validation().rows());
    }

    static double logOdds(List<ClassWeights> byPath) {
        double positive = byPath.stream().mapToDouble(ClassWeights::positive).sum();
        double negative = byPath.stream().mapToDouble(ClassWeights::negative).sum();
        return positive > 0 && negative > 0 ? StrictMath.log(positive / negative) : 0;
    }

    private double holdout() {
        return paths.tests().isEmpty() ? settings.train().holdout() : 0;
    }

    private double negativeSampleRate() {
        return settings.data().files().negativeSampleRate();
    }
}
