package dev.sparrow.runtime.internal.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.testing.GeneratedLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
        Manifest saved = Manifest.read(new ModelFiles(model).finished());

        assertThat(ExportCopy.paysFor(saved, ROWS, Overrides.NONE.settings())).isFalse();
        assertThat(ExportCopy.paysFor(saved, ROWS * COPIES, Overrides.NONE.settings()))
                .isTrue();
        assertThat(ExportCopy.paysFor(
                        saved,
                        ROWS * COPIES,
                        Overrides.NONE.with("device.memory", "1K").settings()))
                .isFalse();
        assertThat(scores(model, Files.write(folder.resolve("large.csv"), repeated)))
                .hasSize(ROWS * COPIES)
                .endsWith(scores(model, log).toArray(Double[]::new));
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
