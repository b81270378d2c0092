package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.model.internal.encoding.ArrayRows;
import dev.sparrow.model.internal.encoding.CallRows;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.encoding.MapRows;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import dev.sparrow.model.internal.encoding.ValueEncoder;
import dev.sparrow.model.internal.metrics.Scores;
import java.util.Arrays;

/** All that one call of a scorer needs for itself. Calls take one from a pool, so they allocate almost nothing. */
public final class ScoringContext implements AutoCloseable {
    private final ValueEncoder encoder;
    private final MapRows maps;
    private final ArrayRows arrays;
    private final EncodedRows encoded;
    private final ExportScorer scorer;
    private final Scores scores;

    ScoringContext(ExportFile export, InputColumns columns, FrozenKernels kernels) {
        encoder = new ValueEncoder(export.model());
        maps = new MapRows(columns);
        arrays = new ArrayRows(columns);
        encoded = new EncodedRows(export.model().rowFormat(), ExportScorer.CHUNK);
        scorer = new ExportScorer(export, kernels);
        scores = new Scores(export.model().schema().targets());
    }

    public MapRows maps() {
        return maps;
    }

    public ArrayRows arrays() {
        return arrays;
    }

    /** For each of the first so many labels, the score of each row. Throws {@link UnscorableRowException}. */
    double[][] score(int labels, CallRows rows) {
        scorer.share(encoder.share(rows), encoder.sharedBags());
        int size = rows.size();
        double[][] byLabel = new double[labels][];
        Arrays.setAll(byLabel, _ -> new double[size]);
        for (int first = 0; first < size; first += ExportScorer.CHUNK) {
            int count = Math.min(ExportScorer.CHUNK, size - first);
            encoded.clear();
            encoder.encode(rows, first, count, encoded);
            int before = first;
            scorer.score(encoded, (row, outputs) -> {
                for (int label = 0; label < labels; label++) {
                    byLabel[label][before + row] = scoreOf(before + row, label, outputs);
                }
            });
        }
        return byLabel;
    }

    @Override
    public void close() {
        scorer.close();
    }

    private double scoreOf(int row, int label, float[] outputs) {
        try {
            return scores.of(label, outputs);
        } catch (BadInputException e) {
            throw new UnscorableRowException(row, "", "Row " + row + ": " + e.getMessage());
        }
    }
}
