package dev.sparrow.runtime.internal.report;

import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.input.FeatureReader;
import dev.sparrow.model.internal.explain.FeatureRows;
import dev.sparrow.model.internal.explain.Importance;
import dev.sparrow.model.internal.explain.PermutationImportance;
import dev.sparrow.model.internal.explain.ScorerPool;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Gets the {@link SampleFindings} of a run.
 *
 * @param budget the time that it should take
 * @param limit the time that it may take, to reach enough rows. The fewest that are worth showing may take {@link #PATIENCE}.
 */
record SampleProbe(Duration budget, Duration limit) {
    private static final double BUDGET_SHARE = 0.02;
    private static final double LIMIT_SHARE = 0.03;
    private static final Duration LEAST_BUDGET = Duration.ofMillis(100);
    private static final Duration LEAST_LIMIT = Duration.ofMillis(600);

    /** A short run on a busy machine should not lose its cards to the time that the JIT takes. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final int ENOUGH_ROWS = 500;
    private static final int FEWEST_ROWS = 100;

    /** The model is copied to a temporary export first. At this rate, that may take half of the limit. */
    private static final double COPIED_BYTES_PER_SECOND = 100e6;

    private static final long MOST_BYTES = 1 << 30;

    static SampleProbe after(double runSeconds) {
        return new SampleProbe(
                atLeast(LEAST_BUDGET, runSeconds * BUDGET_SHARE), atLeast(LEAST_LIMIT, runSeconds * LIMIT_SHARE));
    }

    SampleFindings measure(Path folder, Manifest manifest, JudgedRows rows, int threads) {
        long start = System.nanoTime();
        if (rows.evaluation().examples() < 2) {
            return new SampleFindings.LeftOut("they take test or held-out rows");
        }
        if ((double) manifest.bytes()
                > Math.min((double) MOST_BYTES, COPIED_BYTES_PER_SECOND * (double) limit.toMillis() / 1e3 / 2)) {
            return new SampleFindings.LeftOut(
                    "the model is too large to read again in a small share of the run's time");
        }
        var reader = new FeatureReader(rows.dataset(), manifest.model(), true, List.of());
        int wanted = PermutationImportance.rowsFor(
                manifest.model(), reader.encoder().columns().size());
        FeatureRows sample = reader.sample(
                rows.split(),
                rows.evaluation().examples(),
                wanted,
                drawn -> needsMore(start, drawn)
                        || isWithin(start, drawn < 2 * ENOUGH_ROWS ? limit.dividedBy(4) : budget.dividedBy(8)));
        try (var saved = SavedModel.open(folder);
                var export = ExportFile.copyOf(saved, folder);
                var pool = ScorerPool.afterTraining(export, reader.encoder(), threads)) {
            Map<String, Double> unseen = sample.unseenIds(export, reader.encoder());
            Importance importance = new PermutationImportance(pool, sample, 1)
                    .measure(begun -> needsMore(start, begun) || isWithin(start, begun < ENOUGH_ROWS ? limit : budget));
            return importance.examples() < Math.clamp(sample.size(), 2, FEWEST_ROWS)
                    ? new SampleFindings.LeftOut("they would have taken more than a small share of the run's time")
                    : new SampleFindings.Found(importance, sample.size(), unseen);
        } catch (BadInputException e) {
            // A full temporary folder should not cost the rest of the report.
            return new SampleFindings.LeftOut("the model could not be copied to the temporary folder");
        }
    }

    private static boolean needsMore(long startNanos, long rows) {
        return rows < 2 * FEWEST_ROWS && isWithin(startNanos, PATIENCE);
    }

    private static Duration atLeast(Duration least, double seconds) {
        return Duration.ofNanos(Math.max(least.toNanos(), (long) (seconds * 1e9)));
    }

    private static boolean isWithin(long startNanos, Duration time) {
        return System.nanoTime() - startNanos < time.toNanos();
    }
}
