package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.duplicates.Duplicates;
import dev.sparrow.data.internal.holdout.ColumnHoldout;
import dev.sparrow.data.internal.infer.BatchRoom;
import dev.sparrow.data.internal.infer.HoldoutRules;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.infer.KnownSchema;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.DatasetUse;
import dev.sparrow.data.internal.input.ExampleBlocks;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.data.internal.input.PassListener;
import dev.sparrow.data.internal.input.RowSides;
import dev.sparrow.data.internal.input.Screening;
import dev.sparrow.data.internal.input.SharedDataset;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.data.internal.source.DatasetPart;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files of a run, opened: those to train on, and those to evaluate on. */
public final class RunDatasets implements RunInput {
    private static final String TRAINING = "training";
    private static final String VALIDATION = "validation";
    private static final String TEST = "test";

    /** A quarter of the heap between them. */
    private static final long TRAINING_CACHE_BYTES = Runtime.getRuntime().maxMemory() / 5;

    private static final long VALIDATION_CACHE_BYTES = Runtime.getRuntime().maxMemory() / 20;

    private final List<Dataset> datasets = new ArrayList<>();
    private final Dataset training;
    private final Dataset validation;
    private final Dataset test;
    private final List<String> notes = new ArrayList<>();

    private RunDatasets(Settings settings, Dataset training, Supplier<Dataset> validation, Supplier<Dataset> test) {
        this.training = training;
        datasets.add(training);
        try {
            datasets.add(validation.get());
            datasets.add(test.get());
        } catch (RuntimeException e) {
            datasets.forEach(Dataset::close);
            throw e;
        }
        this.validation = datasets.get(1);
        this.test = datasets.get(2);
        if (settings.train().stopsEarly() || settings.train().epochs() > 1) {
            cacheEncoded();
        }
    }

    /** Only the training files count as sampled. */
    public static RunDatasets open(
            RunFiles paths, Settings settings, Optional<Progress> resumed, PassListener listener) {
        boolean joinsParts = resumed.map(saved -> saved.strata() > 0).orElse(true);
        Dataset dataset = Dataset.open(
                paths.training(),
                ReadOptions.forTraining(settings.data()),
                DatasetUse.forTraining(joinsParts, listener));
        ReadOptions others = new ReadOptions(
                        settings.data().files().unsampled(), settings.data().label(), List.of(), true)
                .after(dataset.header());
        DatasetUse inOrder = DatasetUse.inOrder(listener);
        return new RunDatasets(
                settings,
                dataset,
                () -> Dataset.open(paths.validation(), others, inOrder),
                () -> Dataset.open(paths.tests(), others, inOrder));
    }

    /** Opens, in another process, what {@link #share} left in the folder. The same rows are skipped, with no call of {@link #infer}. */
    public static RunDatasets attach(Path folder, Settings settings) {
        return new RunDatasets(
                settings,
                new SharedDataset(folder, TRAINING)
                        .attach(settings.data().files(), DatasetUse.forTraining(true, PassListener.NONE)),
                () -> new SharedDataset(folder, VALIDATION)
                        .attach(settings.data().files().unsampled(), DatasetUse.inOrder(PassListener.NONE)),
                () -> new SharedDataset(folder, TEST)
                        .attach(settings.data().files().unsampled(), DatasetUse.inOrder(PassListener.NONE)));
    }

    /** Encodes the training and validation rows only once, if they fit. A run of several epochs does so unasked. */
    public void cacheEncoded() {
        training.cacheEncoded(TRAINING_CACHE_BYTES);
        validation.cacheEncoded(VALIDATION_CACHE_BYTES);
    }

    @Override
    public ExampleBlocks examples(Assignment assignment) {
        Progress progress = assignment.progress();
        return BlockEncoder.forTraining(
                training, assignment.model(), Split.training(progress.holdout() + progress.validation()));
    }

    @Override
    public InputOrder order(Assignment assignment, ExampleBlocks examples) {
        return assignment.order(training);
    }

    /** Some of a log's rows. */
    public record Rows(Dataset dataset, Split split) {
        public long estimatedCount() {
            return Math.round((double) dataset.usedRows() * split.share());
        }
    }

    /** Those that early stopping looks at. */
    public Rows validationRows(Progress progress) {
        return progress.validation() > 0
                ? new Rows(training, Split.validation(progress.holdout(), progress.validation()))
                : new Rows(validation, Split.ALL);
    }

    /** Those that the finished model is judged by. */
    public Rows testRows(Progress progress) {
        return progress.holdout() > 0
                ? new Rows(training, Split.heldOut(progress.holdout()))
                : new Rows(test, Split.ALL);
    }

    public Dataset training() {
        return training;
    }

    public Dataset validation() {
        return validation;
    }

    public Dataset test() {
        return test;
    }

    /** Works out the model. A saved one holds instead, whatever a later version would infer. The rows are counted only after this. */
    Inference.Result infer(Settings settings, Optional<ModelSpec> saved, UnaryOperator<ModelSpec> settle) {
        if (saved.isPresent()) {
            screen(saved.get(), settings);
            return withRoom(new KnownSchema(training, saved.get(), settings).ofOwnDataset(), settings);
        }
        Inference.Result found = Inference.infer(training, settings);
        Inference.Result inferred = found.with(settle.apply(found.model()));
        screen(inferred.model(), settings);
        notes.addAll(inferred.notes());
        // Which rows are bad is known only once the schema is.
        return withRoom(
                training.skippedRows() == 0
                        ? inferred
                        : new KnownSchema(training, inferred.model(), settings).ofOwnDataset(),
                settings);
    }

    /** Takes a parent's model, in the place of {@link #infer}. */
    public Inference.Result inherit(ModelSpec model, Settings settings) {
        screen(model, settings);
        return withRoom(new KnownSchema(training, model, settings).ofFurtherDataset(), settings);
    }

    private void screen(ModelSpec model, Settings settings) {
        notes.clear();
        for (Dataset dataset : datasets) {
            if (settings.data().skipBadRows()) {
                Screening.skipBadRows(dataset, model, true);
            }
            notes.addAll(dataset.notes(model.schema()));
        }
        if (2 * training.skippedRows() > training.rows()) {
            throw new BadInputException("Most of the rows are bad, so the files are probably misread. "
                    + training.notes(model.schema()).getLast());
        }
    }

    private Inference.Result withRoom(Inference.Result found, Settings settings) {
        Map<String, TableLoad> loads = found.loads();
        for (Dataset dataset : List.of(validation, test)) {
            loads = BatchRoom.widen(loads, dataset, found.model(), settings.train());
        }
        return found.with(loads, notes());
    }

    /** Leaves out the training rows that are copies of others, or else all that repeat. Call it after {@link #infer}. */
    void dropDuplicates(ModelSpec model, boolean allRepeats) {
        if (allRepeats) {
            Duplicates.dropAllRepeats(training, model);
        } else {
            Duplicates.dropCopies(training, model);
        }
    }

    /** Splits the training files by {@code train.holdout-by}, if that is set. Call it after {@link #dropDuplicates}. */
    void split(Schema schema, Settings settings, Progress progress) {
        RowSides.remove(training);
        Optional<String> name =
                settings.train().holdoutBy().map(given -> HoldoutRules.requireColumn(training, schema, given));
        if (name.isPresent() && progress.holdout() + progress.validation() > 0) {
            notes.add(ColumnHoldout.apply(
                    training,
                    schema,
                    HoldoutRules.decide(training, schema, settings, name.get()),
                    new RowSides.Shares(progress.holdout(), progress.validation()),
                    settings.data().skipBadRows()));
        }
    }

    /** Those among the rows to be judged by are only told of, since the user chose them. Call it after {@link #infer}. */
    void noteCopies(ModelSpec model) {
        if (training.copies() > 0) {
            notes.add("Left out " + Wording.count(training.copies()) + " of " + Wording.count(training.rows())
                    + " rows as copies of earlier ones, which would be learnt by heart and make the model look better than it is."
                    + " To keep them, set data.duplicates = keep.");
        }

        noteCopies(validation, model, "--validation", "early stopping may keep a model that has learnt them by heart");
        noteCopies(test, model, "--test", "the model may look better than it is");
    }

    private void noteCopies(Dataset dataset, ModelSpec model, String flag, String harm) {
        long copies = Duplicates.copiesIn(dataset, training, model);
        if (copies > 0) {
            notes.add(Wording.count(copies) + " of the " + Wording.count(dataset.usedRows()) + " rows of " + flag
                    + " are copies of training rows or of each other, so " + harm
                    + ". Give rows that are not trained on.");
        }
    }

    /** What a user should hear of how the files were read, once {@link #infer} has run. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** Leaves in an empty folder on shared storage all that other processes need to read the same rows. Call it after {@link #infer}. */
    public void share(Path folder) {
        new SharedDataset(folder, TRAINING).write(training);
        new SharedDataset(folder, VALIDATION).write(validation);
        new SharedDataset(folder, TEST).write(test);
    }

    public void requireUnchanged() {
        datasets.forEach(Dataset::requireUnchanged);
    }

    /** The training and validation files, as a checkpoint knows them. */
    List<Progress.Input> identities() {
        return Stream.concat(identities(training, false).stream(), identities(validation, true).stream())
                .toList();
    }

    /** The same, to compare with a saved run's. Where that has a checksum which cannot be made again, the rows have to do. */
    List<Progress.Input> identitiesFor(Progress saved) {
        List<DatasetPart> files = checkedFiles().toList();
        if (saved.strata() > 0 || saved.inputs().size() != files.size()) {
            return identities();
        }
        return IntStream.range(0, files.size())
                .mapToObj(at -> identity(
                        files.get(at),
                        files.get(at).header().separator().isEmpty()
                                ? saved.inputs().get(at).checksum()
                                : files.get(at).file().source().checksum(),
                        at >= training.files().size()))
                .toList();
    }

    private Stream<DatasetPart> checkedFiles() {
        return Stream.of(training, validation).flatMap(dataset -> dataset.files().stream());
    }

    public static List<Progress.Input> identities(Dataset dataset, boolean isValidation) {
        return dataset.files().stream()
                .map(file -> identity(file, file.checksum(), isValidation))
                .toList();
    }

    private static Progress.Input identity(DatasetPart file, long checksum, boolean isValidation) {
        return new Progress.Input(file.path().toString(), file.rows(), checksum, isValidation);
    }

    @Override
    public void close() {
        try (training;
                validation) {
            test.close();
        }
    }
}
