package dev.sparrow.runtime.internal.ensemble;

import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportScorer;
import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.WantedRows;
import java.nio.file.Path;

/** Scores rows in memory with a checkpoint, on this thread. So the result is the same wherever the network was trained. */
final class CheckpointLogits {
    private CheckpointLogits() {}

    /** The logit of each validation row, plus the shift. */
    static float[] of(Path manifest, Examples examples, double shift) {
        try (var saved = open(manifest);
                var export = ExportFile.copyOf(saved, manifest)) {
            return score(export, examples, shift);
        }
    }

    /** That of the network's output. */
    static float biasOf(Path manifest) {
        try (var saved = open(manifest)) {
            return Memory.floatAt(saved.manifest().model().weights().biasOf(0, saved.dense()), 0);
        }
    }

    private static float[] score(ExportFile export, Examples examples, double shift) {
        float[] logits = new float[examples.size()];
        try (var kernels = new FrozenKernels();
                var scorer = new ExportScorer(export, kernels)) {
            var rows = new EncodedRows(export.model().rowFormat(), ExportScorer.CHUNK);
            for (int next = examples.training(); next < logits.length; ) {
                int first = next;
                for (rows.clear(); rows.size() < ExportScorer.CHUNK && next < logits.length; next++) {
                    rows.append(examples.rows(), next);
                }
                scorer.score(rows, (row, outputs) -> logits[first + row] = (float) (outputs[0] + shift));
            }
        }
        return logits;
    }

    private static SavedModel open(Path manifest) {
        return SavedModel.openPart(manifest, WantedRows.ALL);
    }
}
