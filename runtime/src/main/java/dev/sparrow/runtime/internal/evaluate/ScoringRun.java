package dev.sparrow.runtime.internal.evaluate;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Recipe;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.infer.BatchRoom;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.DatasetUse;
import dev.sparrow.data.internal.input.FeatureReader;
import dev.sparrow.data.internal.input.KeptRows;
import dev.sparrow.data.internal.input.Screening;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.data.internal.source.DatasetPart;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.explain.Explainer;
import dev.sparrow.model.internal.explain.Explanation;
import dev.sparrow.model.internal.explain.FeatureRows;
import dev.sparrow.model.internal.explain.Importance;
import dev.sparrow.model.internal.explain.PermutationImportance;
import dev.sparrow.model.internal.explain.ScorerPool;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.metrics.GroupedAuc;
import dev.sparrow.model.internal.metrics.Scores;
import dev.sparrow.model.internal.metrics.UnseenIds;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.SavedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.pipeline.ModelRunner;
import dev.sparrow.runtime.internal.process.JvmOptions;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.shard.LocalShards;
import dev.sparrow.runtime.internal.shard.StoreFolders;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Scores files with a saved model, through the actors and kernels that trained it, or with an export, as a scorer does. */
public record ScoringRun(Path model, List<Path> inputs, Overrides overrides, TrainingListener listener) {
    /** The opened files, and a way to get the outputs and targets of the rows of them that are not skipped, in order. */
    private record Pass(
            Dataset dataset,
            ModelSpec model,
            UnseenIds.Known known,
            BiConsumer<BlockEncoder, BiConsumer<float[], float[]>> scoreAll) {}

    /** {@code unseenIds} has a share for each table. */
    public record Result(
            Evaluation metrics,
            OptionalDouble groupedAuc,
            Map<String, Double> unseenIds,
            Optional<Importance> importance) {}

    /** Takes a file's scores. */
    public interface Predictions {
        /** Called first. */
        void labels(List<String> names);

        /** A row's cells in the kept columns, and its score for each label. A skipped row has none. The array is reused. */
        void row(List<String> cells, double[] scores);
    }

    /** Takes a file's scores, with their explanations. */
    public interface Explanations {
        /** Called first. */
        void columns(List<String> labels, List<String> features);

        /** A row's cells in the kept columns, and an explanation for each label. A skipped row has none. */
        void explained(List<String> cells, List<Explanation> byLabel);
    }

    /** The groups are for the first label's AUC. */
    public Result evaluate(Optional<String> group) {
        return evaluate(group, false);
    }

    public Result evaluate(Optional<String> group, boolean withImportance) {
        return open(true, pass -> {
            Targets targets = pass.model().schema().targets();
            Evaluation metrics = Evaluation.ofScores(targets);
            if (group.isPresent() && metrics.firstBinary().isEmpty()) {
                throw new BadInputException("--group gives an AUC, but the label "
                        + Wording.quote(targets.names().getFirst()) + " is a number.");
            }
            var scores = new Scores(targets);
            var grouped = new GroupedAuc();
            var unseenIds = new UnseenIds(pass.model(), pass.known());
            var rows = new KeptRows(pass.dataset(), group.stream().toList(), unseenIds::add);
            pass.scoreAll()
                    .accept(BlockEncoder.forScoring(pass.dataset(), pass.model(), true, rows), (outputs, target) -> {
                        metrics.add(outputs, target);
                        KeptRows.Row row = rows.next();
                        while (row.isSkipped()) {
                            row = rows.next();
                        }
                        row.cells().stream()
                                .filter(ScoringRun::namesAGroup)
                                .forEach(cell -> grouped.add(cell, scores.logit(0, outputs), target[0] > 0, target[1]));
                    });
            return new Result(
                    metrics, grouped.value(), unseenIds.shares(), withImportance ? importance(pass) : Optional.empty());
        });
    }

    /** Hands over every row, in input order. */
    public void predict(List<String> keep, Predictions predictions) {
        open(false, pass -> {
            Targets targets = pass.model().schema().targets();
            predictions.labels(targets.names());
            var scores = new Scores(targets);
            double[] found = new double[targets.labels().size()];
            var rows = new KeptRows(pass.dataset(), keep, _ -> {});
            pass.scoreAll().accept(BlockEncoder.forScoring(pass.dataset(), pass.model(), false, rows), (outputs, _) -> {
                KeptRows.Row row = rows.next();
                for (; row.isSkipped(); row = rows.next()) {
                    predictions.row(row.cells(), new double[0]);
                }
                Arrays.setAll(found, label -> scores.of(label, outputs));
                predictions.row(row.cells(), found);
            });
            rows.forEachRemaining(row -> predictions.row(row.cells(), new double[0]));
            return targets;
        });
    }

    /** Hands over the outputs and targets of every row that is not skipped, in input order. Returns the checksums of the files. */
    public List<Long> score(BiConsumer<float[], float[]> onScored, Runnable onSkipped) {
        return open(true, pass -> {
            var rows = new KeptRows(pass.dataset(), List.of(), _ -> {});
            pass.scoreAll()
                    .accept(BlockEncoder.forScoring(pass.dataset(), pass.model(), true, rows), (outputs, targets) -> {
                        while (rows.next().isSkipped()) {
                            onSkipped.run();
                        }
                        onScored.accept(outputs, targets);
                    });
            rows.forEachRemaining(_ -> onSkipped.run());
            return pass.dataset().files().stream().map(DatasetPart::checksum).toList();
        });
    }

    /** As {@link #predict}. The many mixes of each row are scored on the CPU, from an export. */
    public void explain(List<String> keep, Explanations explanations) {
        JvmOptions.require();
        DataSettings data = overrides.settings().data();
        try (var export = mapModel(listener::note);
                var dataset = openDataset(export.model(), data, false)) {
            var reader = new FeatureReader(dataset, export.model(), false, keep);
            explanations.columns(
                    export.model().schema().targets().names(), reader.encoder().columns());
            Stream<Explainer.Batch<List<KeptRows.Row>>> batches = LongStream.range(0, dataset.blocks())
                    .mapToObj(block -> {
                        dataset.report("explaining", block, dataset.blocks());
                        FeatureReader.Block read = reader.read(block);
                        return new Explainer.Batch<>(read.rows(), read.kept());
                    });
            try (var pool = ScorerPool.of(export, reader.encoder(), threads())) {
                new Explainer(pool).explain(batches, (rows, found) -> {
                    Iterator<List<Explanation>> next = found.iterator();
                    rows.forEach(row -> explanations.explained(row.cells(), row.isSkipped() ? List.of() : next.next()));
                });
            }
            dataset.requireUnchanged();
        }
    }

    private Optional<Importance> importance(Pass pass) {
        Dataset dataset = pass.dataset();
        var reader = new FeatureReader(dataset, pass.model(), true, List.of());
        int wanted = PermutationImportance.rowsFor(
                pass.model(), reader.encoder().columns().size());
        FeatureRows sample = reader.sample(Split.ALL, dataset.usedRows(), wanted, _ -> true);
        if (sample.size() < 2) {
            listener.note("Importance is undefined: shuffling takes two rows or more.");
            return Optional.empty();
        }
        try (var export = mapModel(_ -> {});
                var pool = ScorerPool.of(export, reader.encoder(), threads())) {
            return Optional.of(
                    new PermutationImportance(pool, sample, PermutationImportance.shufflesFor(sample.size(), wanted))
                            .measure(begun -> {
                                dataset.report("shuffling columns", begun, sample.size());
                                return true;
                            }));
        }
    }

    private ExportFile mapModel(Consumer<String> onCaveat) {
        if (Exports.isAt(model)) {
            return Exports.openModel(model);
        }
        try (var saved = SavedModel.open(model)) {
            saved.manifest().caveat().ifPresent(onCaveat);
            return ExportFile.copyOf(saved, model);
        }
    }

    private int threads() {
        return overrides.settings().train().threads();
    }

    private <R> R open(boolean withLabel, Function<Pass, R> use) {
        JvmOptions.require();
        Function<Pass, R> checked = pass -> {
            R result = use.apply(pass);
            pass.dataset().requireUnchanged();
            return result;
        };
        return Exports.isAt(model) ? openExport(withLabel, checked) : openSaved(withLabel, checked);
    }

    private <R> R openSaved(boolean withLabel, Function<Pass, R> use) {
        try (var saved = SavedModel.open(model)) {
            Manifest manifest = saved.manifest();
            manifest.model().requireLabels(model);
            manifest.caveat().ifPresent(listener::note);
            // Batches end early if their lists are long, whatever room training needed.
            List<String> tables = manifest.model().tableNames();
            Settings settings = overrides
                    .forTables(tables)
                    .over(Recipe.budgetsOf(Names.withTablesSpeltAs(tables, manifest.settings()))
                            .withoutPath("train.max-ids-per-batch"))
                    .settings();
            try (var dataset = openDataset(manifest.model(), settings.data(), withLabel)) {
                Optional<ExportFile> copy = ExportCopy.of(saved, model, dataset.usedRows(), settings);
                if (copy.isEmpty()) {
                    return onDevices(saved, dataset, settings, use);
                }
                try (var export = copy.get()) {
                    return use.apply(passOver(dataset, export));
                }
            }
        }
    }

    private <R> R onDevices(SavedModel saved, Dataset dataset, Settings settings, Function<Pass, R> use) {
        ModelSpec spec = saved.manifest().model();
        var start = new LocalShards.Start(
                Schedule.CONSTANT,
                0,
                StoreFolders.forScoring(settings.store(), saved.manifest().settings(), model),
                Instruments.NONE);
        try (var live =
                new ModelRunner(spec.withoutState(), BatchRoom.scoringLoads(spec, settings.train()), settings, start)) {
            SavedRows rows = live.weights().readInPlace(saved, dataset.usedRows());
            return use.apply(new Pass(
                    dataset,
                    spec,
                    rows::hasRowFor,
                    (encoder, scores) -> live.score(encoder, BatchRoom.forScoring(spec, settings.train()), scores)));
        }
    }

    private <R> R openExport(boolean withLabel, Function<Pass, R> use) {
        DataSettings data = overrides.settings().data();
        try (var export = Exports.openModel(model);
                var dataset = openDataset(export.model(), data, withLabel)) {
            return use.apply(passOver(dataset, export));
        }
    }

    private Pass passOver(Dataset dataset, ExportFile export) {
        return new Pass(dataset, export.model(), export::hasRowFor, new ExportPass(export, threads())::run);
    }

    /** How these files are written is not taken over from training, whose files were others. */
    private Dataset openDataset(ModelSpec spec, DataSettings data, boolean withLabel) {
        Dataset dataset = Dataset.open(
                inputs,
                ReadOptions.forScoring(data.files(), spec.schema(), withLabel),
                DatasetUse.inOrder(listener::reading));
        try {
            if (data.skipBadRows()) {
                Screening.skipBadRows(dataset, spec, withLabel);
            }
            dataset.notes(spec.schema()).forEach(listener::note);
            return dataset;
        } catch (RuntimeException e) {
            dataset.close();
            throw e;
        }
    }

    private static boolean namesAGroup(String cell) {
        byte[] text = cell.getBytes(StandardCharsets.UTF_8);
        return text.length > 0 && !CellText.isMissingId(text, 0, text.length);
    }
}
