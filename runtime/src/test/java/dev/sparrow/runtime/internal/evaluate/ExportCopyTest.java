package dev.sparrow.runtime.internal.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.testing.GeneratedLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCopyTest {
    private static final int ROWS = 1000;
    private static final int COPIES = 200;

    @TempDir
    Path folder;

    @Test
    void aLargeLogGetsFromTheCopyWhatASmallOneGetsFromTheDevices() throws IOException {
        Path log = GeneratedLog.in(folder, ROWS);
        Path model = folder.resolve("model");
        Trainer.on(log)
                .label("label")
                .set("model", "{ bottom = [8], top = [8] }")
                .set("train", "{ epochs = 1, holdout = 0.3 }")
                .set("data.negative-sample-rate", "0.5")
                .set("tables.C1", "{ ids = exact, min-count = 2 }")
                .set("tables.C2", "{ ids = zch, precision = float16 }")
                .train(model);
        List<String> lines = Files.readAllLines(log);
        List<String> repeated = new ArrayList<>(lines.subList(0, 1));
        Collections.nCopies(COPIES, lines.subList(1, lines.size())).forEach(repeated::addAll);

        assertThat(scores(model, Files.write(folder.resolve("large.csv"), repeated)))
                .hasSize(ROWS * COPIES)
                .endsWith(scores(model, log).toArray(Double[]::new));

        try (var saved = SavedModel.open(model)) {
            assertThat(isCopied(saved, ROWS * COPIES, Overrides.NONE)).isTrue();
            assertThat(isCopied(saved, ROWS, Overrides.NONE)).isFalse();
            assertThat(isCopied(saved, ROWS * COPIES, Overrides.NONE.with("device.memory", "1K")))
                    .isFalse();
            assertThat(isCopied(saved, ROWS * COPIES, Overrides.NONE.with("devices", "2")))
                    .isFalse();

            FileIo.deleteTree(model);
            assertThat(isCopied(saved, ROWS * COPIES, Overrides.NONE))
                    .as("a copy that fails")
                    .isFalse();
            assertThat(saved.nextRows()).isTrue();
        }
    }

    private boolean isCopied(SavedModel saved, long rows, Overrides overrides) {
        Optional<ExportFile> copy = ExportCopy.of(saved, folder, rows, overrides.settings());
        copy.ifPresent(ExportFile::close);
        return copy.isPresent();
    }

    private static List<Double> scores(Path model, Path log) {
        List<Double> all = new ArrayList<>();
        new ScoringRun(model, List.of(log), Overrides.NONE, new TrainingListener() {})
                .predict(List.of(), new ScoringRun.Predictions() {
                    @Override
                    public void labels(List<String> names) {}

                    @Override
                    public void row(List<String> cells, double[] scores) {
                        all.add(scores[0]);
                    }
                });
        return all;
    }
}
