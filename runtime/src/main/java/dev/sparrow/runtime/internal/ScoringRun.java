package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Recipe;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.engine.internal.kernel.FrozenKernels;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportScorer;
import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** Scores files with a saved model, through the actors and kernels that trained it, or with an export, as a scorer does. */
public record ScoringRun(Path model, List<Path> inputs, Overrides overrides, Consumer<String> note) {
    public Metrics evaluate() {
        var metrics = new Metrics();
        score(true, metrics::add);
        return metrics;
    }

    /** Hands over each row's probability, in input order. */
    public void predict(DoubleConsumer onScore) {
        score(false, (logit, _) -> onScore.accept(Metrics.probability(logit)));
    }

    private void score(boolean withLabel, Scores scores) {
        JvmOptions.require();
        if (Files.isRegularFile(model)) {
            scoreWithExport(withLabel, scores);
        } else {
            scoreWithSaved(withLabel, scores);
        }
    }

    private void scoreWithSaved(boolean withLabel, Scores scores) {
        try (var saved = SavedModel.open(model);
                var log = Log.open(inputs)) {
            Manifest manifest = saved.manifest();
            manifest.caveat().ifPresent(note);
            Settings settings =
                    overrides.over(Recipe.budgetsOf(manifest.settings())).settings();
            var start = new LiveShards.Start(
                    Schedule.CONSTANT,
                    0,
                    StoreFolders.forScoring(settings.store(), manifest.settings(), model),
                    Instruments.NONE);
            try (var live = new LiveModel(manifest.model().withoutState(), Map.of(), settings, start)) {
                live.weights().load(saved);
                live.score(log, Split.ALL, withLabel, scores);
            }
        }
    }

    private void scoreWithExport(boolean withLabel, Scores scores) {
        // No setting matters here, but a mistyped one is still an error.
        overrides.settings();
        try (var export = ExportFile.open(model);
                var scorer = new ExportScorer(export, new FrozenKernels());
                var log = Log.open(inputs)) {
            var encoder = new BlockEncoder(log, export.model(), withLabel, Split.ALL);
            var rows = new EncodedRows(export.model().rowFormat(), CsvFile.BLOCK_ROWS);
            float[] logits = new float[CsvFile.BLOCK_ROWS];
            for (long block = 0; block < log.blocks(); block++) {
                encoder.encode(block, rows);
                scorer.score(rows, logits);
                for (int row = 0; row < rows.size(); row++) {
                    scores.accept(logits[row], rows.label(row) > 0);
                }
            }
        }
    }
}
