package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.data.internal.synthetic.SyntheticLog;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scoring that reads a model where it lies, against its export and against the weights that training ended with. */
class InPlaceTest {
    private static final String TABLES = "tables.default=";
    private static final List<String> TINY_CACHES =
            Sparrow.set("tables.default={storage = ssd, cache-rows = 8}", "prefetch.depth=3");

    @TempDir
    Path folder;

    private Path log;
    private Path rows;
    private Path model;

    /** Many ids of the rows to score were never trained on. */
    @BeforeEach
    void writeLogs() {
        log = Sparrow.generate(folder, 1000);
        rows = folder.resolve("rows.csv");
        new SyntheticLog(60, 3, 400, 0.7, 1).write(rows);
        model = folder.resolve("model");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{rows = 500, precision = float16, optimizer = adam, sharding = column-wise}",
                "{ids = zch, rows = 96, buckets = 4, sharding = row-wise}",
                "{ids = zch, rows = 600, precision = bfloat16, optimizer = adam, sharding = column-wise}",
                "{ids = exact, min-count = 2, expire-after = 3, precision = bfloat16, sharding = row-wise}",
                "{ids = exact, min-count = 3, optimizer = adagrad, sharding = column-wise}"
            })
    void aModelOfSeveralLayersAndShardsScoresAsItsExportOnAnyTier(String tables) {
        JsonObject trained = train(TABLES + tables, "devices=2", "train.checkpoint-every=9");
        Path export = folder.resolve("export");
        Sparrow.run("export", model, "--bits", 32, "--out", export).succeeded();

        JsonObject evaluated = Sparrow.run("eval", model, rows, "--json").json();
        double[] scores = Sparrow.run("predict", model, rows).scores();

        assertThat(Manifest.read(new ModelFiles(model).finished()).rows())
                .extracting(Segment::step)
                .contains(9L, 10L);
        assertThat(evaluated.getDouble("log_loss")).isCloseTo(trained.getDouble("log_loss"), within(1e-7));
        assertThat(scores).containsExactly(Sparrow.run("predict", export, rows).scores(), within(1e-6));
        assertThat(Sparrow.run("predict", model, rows, TINY_CACHES).scores()).isEqualTo(scores);
        assertThat(evaluated.node().required("unseen_ids"))
                .isEqualTo(Sparrow.run("eval", export, rows, "--json")
                        .json()
                        .node()
                        .required("unseen_ids"));
    }

    /** The log has more rows than the tables, which are then loaded unless they are on SSD. */
    @ParameterizedTest
    @ValueSource(strings = {"model.kind=auto", "tables.default={ids = zch, rows = 96, precision = float16}"})
    void loadedRowsGiveTheSameBits(String setting) {
        train(setting);

        assertThat(Sparrow.run("predict", model, log, TINY_CACHES).scores())
                .isEqualTo(Sparrow.run("predict", model, log).scores());
    }

    @ParameterizedTest
    @ValueSource(strings = {"{rows = 500}", "{ids = zch, rows = 500, storage = ssd}", "{ids = exact}"})
    void onlyTheBlocksThatARowUsesAreReadAndTheirDamageIsNamed(String tables) throws IOException {
        train(TABLES + tables);
        Path withoutIds = Files.write(
                folder.resolve("empty.csv"),
                Files.readAllLines(rows).stream()
                        .limit(2)
                        .map(line -> line.startsWith("label") ? line : line.replaceFirst("(,[^,]*){3}$", ",,,"))
                        .toList());
        double[] scores = Sparrow.run("predict", model, withoutIds).scores();
        Path segment = model.resolve(
                Manifest.read(new ModelFiles(model).finished()).rows().getLast().file());
        byte[] bytes = Files.readAllBytes(segment);
        // In the last table, before the directory.
        bytes[bytes.length - 1000] ^= 1;
        Files.write(segment, bytes);

        assertThat(Sparrow.run("predict", model, withoutIds).scores()).isEqualTo(scores);
        Sparrow.run("eval", model, rows).refusedWith(segment, "damaged");
        Sparrow.run("inspect", model).refusedWith(segment, "damaged");
    }

    private JsonObject train(String... settings) {
        return Sparrow.run(
                        "train",
                        log,
                        "--label",
                        "label",
                        "--test",
                        rows,
                        "--out",
                        model,
                        "--json",
                        Sparrow.set(
                                "model={kind = dlrm, bottom = [], top = [8]}",
                                "tables.default.dim=7",
                                "train={epochs = 1, batch-size = 100}"),
                        Sparrow.set(settings))
                .json();
    }
}
