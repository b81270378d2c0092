package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.metrics.Figures;
import dev.sparrow.model.internal.metrics.Interval;
import dev.sparrow.model.internal.metrics.LabelMetrics;
import dev.sparrow.model.internal.metrics.Quality;
import dev.sparrow.model.internal.metrics.RegressionMetrics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How a finished model did on its test or held-out rows, as its folder keeps it.
 *
 * @param rows a hash that is the same for two runs that were judged on the same rows
 */
public record RecordedQuality(
        int version,
        String weightsDigest,
        String rows,
        boolean heldOut,
        @Within long examples,
        Map<String, OfLabel> labels) {
    private static final int VERSION = 1;

    /** The standard errors are those of the AUC, and of the log loss or the RMSE. */
    public record OfLabel(
            Figures figures,
            @Within Optional<Double> aucError,
            @Within Optional<Double> lossError) {
        static OfLabel of(LabelMetrics metrics) {
            return switch (metrics) {
                case BinaryMetrics binary -> {
                    Optional<Quality> quality = Quality.of(binary);
                    yield new OfLabel(
                            binary.figures(),
                            quality.map(known -> known.aucInterval().standardError()),
                            quality.map(known -> known.logLossInterval().standardError()));
                }
                case RegressionMetrics errors ->
                    new OfLabel(
                            errors.figures(),
                            Optional.empty(),
                            errors.rmseInterval().map(Interval::standardError));
            };
        }
    }

    public static RecordedQuality of(Manifest model, String rows, Evaluation evaluation) {
        Map<String, OfLabel> labels = new HashMap<>();
        for (LabelMetrics metrics : evaluation.byLabel()) {
            labels.put(evaluation.targets().names().get(labels.size()), OfLabel.of(metrics));
        }
        return new RecordedQuality(
                VERSION,
                model.weightsDigest().orElseThrow(),
                rows,
                model.progress().holdout() > 0,
                evaluation.examples(),
                labels);
    }

    /** Empty unless the folder has one that is this model's, and is of some rows. */
    public static Optional<RecordedQuality> in(Path folder, Manifest model) {
        Path file = folder.resolve(ModelFolder.QUALITY);
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        return Optional.of(VersionedJson.read(file, RecordedQuality.class, VERSION))
                .filter(found -> found.examples() > 0
                        && model.weightsDigest().equals(Optional.of(found.weightsDigest()))
                        && found.labels()
                                .keySet()
                                .containsAll(model.model().schema().targets().names()));
    }
}
