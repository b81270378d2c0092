package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.Tensors;
import dev.sparrow.data.internal.synthetic.SyntheticLog;
import dev.sparrow.runtime.EmbeddingRuntime;
import dev.sparrow.runtime.SparseBatch;
import dev.sparrow.runtime.testing.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HalfPrecisionTest {
    private static final String TABLE = "tables.C1.weight";

    /** An odd dim, so that records are padded, and wide enough for vectors. */
    private static final List<String> SMALL = Sparrow.set(
            "model={kind = dlrm, bottom = [], top = [8]}",
            "tables.default={dim = 19, rows = 300}",
            "tables.C3={ids = zch, rows = 100}",
            "train={epochs = 1, batch-size = 100}");

    @TempDir
    Path folder;

    private Path log;

    @BeforeEach
    void writeLog() {
        log = Sparrow.generate(folder, 1000);
    }

    @ParameterizedTest
    @CsvSource({"float16, rowwise-adagrad", "bfloat16, adam"})
    void tiersThreadsAndCheckpointsChangeNoBit(String precision, String optimizer) {
        String tables = "tables.default={precision = " + precision + ", optimizer = " + optimizer + "}";

        assertThat(train(
                                "ssd",
                                tables,
                                "tables.default={storage = ssd, cache-rows = 8}",
                                "store.l2-size=2k",
                                "prefetch.depth=3",
                                "train={threads = 3, checkpoint-every = 2}")
                        .digest())
                .isEqualTo(train("memory", tables, "prefetch.depth=0", "train.threads=1")
                        .digest());
    }

    /** Another plan sums in another order, which rounds a few weights the other way. Other noise would do so to most. */
    @Test
    void everyShardingRoundsACellAsOneDeviceDoes() {
        String half = "tables.default.precision=bfloat16";
        train("one", half).succeeded();
        train(
                        "three",
                        half,
                        "devices=3",
                        "tables.C1.sharding=column-wise",
                        "tables.C2.sharding=replicated",
                        "tables.C3.sharding=row-wise")
                .succeeded();

        Map<String, float[]> one = Tensors.of(folder.resolve("one"));
        Map<String, float[]> three = Tensors.of(folder.resolve("three"));
        for (String table : List.of(TABLE, "tables.C2.weight", "tables.C3.weight")) {
            float[] expected = one.get(table);
            assertThat(IntStream.range(0, expected.length)
                            .filter(i -> three.get(table)[i] != expected[i])
                            .count())
                    .as(table)
                    .isLessThan(expected.length / 20);
        }
    }

    @Test
    void theWeightsTakeHalfTheBytesAndExportWithNoLoss() {
        train("full").succeeded();
        train("half", "tables.default.precision=float16").succeeded();
        Path model = folder.resolve("half");
        JsonObject half = Sparrow.run("inspect", model, "--json").json();
        long rows = half.getObjects("tables").stream()
                .mapToLong(table -> table.getLong("written_rows"))
                .sum();

        assertThat(half.getObjects("tables"))
                .allMatch(table -> table.getString("precision").equals("float16"));
        assertThat(Sparrow.run("inspect", folder.resolve("full"), "--json")
                                .json()
                                .getLong("bytes")
                        - half.getLong("bytes"))
                .isEqualTo(rows * (19 * 4 - 20 * 2));

        // Most of these ids were never trained on, so their first values count too.
        Path fresh = folder.resolve("fresh.csv");
        new SyntheticLog(200, 3, 5000, 0.5, 2).write(fresh);
        Path export = folder.resolve("16.sparrow");
        Sparrow.run("export", model, "--bits", 16, "--out", export).succeeded();
        assertThat(Sparrow.run("predict", export, fresh).scores())
                .containsExactly(Sparrow.run("predict", model, fresh).scores(), within(1e-7));
        assertThat(Tensors.of(model, "--bits", 16).get(TABLE))
                .isEqualTo(Tensors.of(model).get(TABLE));
    }

    @Test
    void aChildWidensOrRoundsItsParentsWeightsAndKeepsTheirState() {
        String digest = train("half", "tables.default.precision=float16").digest();

        assertThat(child("half", "same").digest()).isEqualTo(digest);
        assertThat(child("half", "wide", "tables.default.precision=float32").digest())
                .isEqualTo(digest);
        assertThat(child(
                                "wide",
                                "back",
                                "tables.default.precision=float16",
                                "devices=2",
                                "tables.C1.sharding=column-wise")
                        .digest())
                .isEqualTo(digest);
        child("half", "coarse", "tables.C1.precision=bfloat16").succeeded();

        Map<String, float[]> parent = Tensors.of(folder.resolve("half"), "--optimizer-state");
        Map<String, float[]> coarse = Tensors.of(folder.resolve("coarse"), "--optimizer-state");
        assertThat(coarse.get("tables.C1.momentum1")).isNotEmpty().isEqualTo(parent.get("tables.C1.momentum1"));
        assertThat(Tensors.largestDifference(coarse.get(TABLE), parent.get(TABLE)))
                .isStrictlyBetween(0.0, 0x1p-10);
        assertThat(Tensors.of(folder.resolve("same")).get(TABLE)).isEqualTo(parent.get(TABLE));
    }

    @Test
    void importedWeightsAreRoundedAndThoseBeyondTheRangeAreRefused() {
        train("large", "tables.C2.init-range=1e6", "train.epochs=0").succeeded();
        Path tensors = Tensors.export(folder.resolve("large"));
        List<Object> init = List.of(
                "train",
                log,
                "--label",
                "label",
                "--init",
                tensors,
                "--out",
                folder.resolve("half"),
                SMALL,
                Sparrow.set("train.epochs=0"));

        Sparrow.run(init, Sparrow.set("tables.default.precision=float16"))
                .refusedWith("Row 0", "\"C2\"", "too large for float16", "tables.C2.precision");
        train("range", "tables.C2={init-range = 1e6, precision = float16}")
                .refusedWith("tables.C2.init-range", "tables.C2.precision");

        Sparrow.run(init, Sparrow.set("tables.C1.precision=float16")).succeeded();
        float[] expected = Tensors.read(tensors).get(TABLE);
        IntStream.range(0, expected.length)
                .forEach(i -> expected[i] = Float.float16ToFloat(Float.floatToFloat16(expected[i])));
        assertThat(Tensors.of(folder.resolve("half")).get(TABLE)).isEqualTo(expected);
    }

    @Test
    void anEmbeddedRuntimeRestoresItsHalfRowsAndOnlyAtThatPrecision() {
        SparseBatch batch = SparseBatch.builder(1).ids("f", new long[] {7}).build();
        try (EmbeddingRuntime runtime = embedded("float16")) {
            runtime.forward(batch);
            runtime.backward(new float[] {-0.5f, 1e9f, -1 - 0x1p-12f});
            runtime.checkpoint();
        }

        try (EmbeddingRuntime runtime = embedded("float16")) {
            runtime.restore();
            float[] row = runtime.forward(batch);
            assertThat(row).startsWith(0.5f, -65_504);
            assertThat(row[2]).isIn(1f, 1 + 0x1p-10f);
        }
        try (EmbeddingRuntime runtime = embedded("bfloat16")) {
            assertThatThrownBy(runtime::restore).hasMessageContainingAll("in float16", "in bfloat16");
        }
    }

    private EmbeddingRuntime embedded(String precision) {
        return EmbeddingRuntime.builder()
                .table("t", 10, 3)
                .sum("f", "t")
                .set(
                        "tables.t",
                        "{ optimizer = sgd, learning-rate = 1, init-range = 0, precision = " + precision + " }")
                .folder(folder.resolve("tables"))
                .open();
    }

    private Sparrow.Outcome train(String name, String... settings) {
        return Sparrow.run(
                "train",
                log,
                "--label",
                "label",
                "--out",
                folder.resolve(name),
                "--json",
                SMALL,
                Sparrow.set(settings));
    }

    private Sparrow.Outcome child(String parent, String name, String... settings) {
        return Sparrow.run(
                "train",
                log,
                "--from",
                folder.resolve(parent),
                "--out",
                folder.resolve(name),
                "--json",
                Sparrow.set("train.epochs=0"),
                Sparrow.set(settings));
    }
}
