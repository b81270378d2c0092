package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Parity;
import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.Tensors;
import dev.sparrow.model.Scorer;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DCN-v2 from training to scoring. The fixtures come from {@code cli/src/test/python/make_dcn_fixtures.py}. */
class DcnTest {
    private static final Path FIRST = Parity.DCN_FIRST;

    private static final Path FIXTURES = Parity.FIXTURES;
    private static final Path LOG = FIXTURES.resolve("log.csv");
    private static final double TOLERANCE = Parity.TOLERANCE;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void twentyStepsMatchPyTorchInEveryWeight(int devices) {
        Path model = folder.resolve("model");
        Parity.train("dcn", FIRST, model, "devices=" + devices).succeeded();
        Map<String, float[]> first = Tensors.read(FIRST);
        Map<String, float[]> expected = Tensors.read(FIXTURES.resolve("dcn.safetensors"));
        Map<String, float[]> actual = Tensors.of(model);
        assertThat(actual).containsKey("cross.2.weight");
        Parity.assertMatches(actual, expected, first, _ -> 10);
    }

    @Test
    void theModelItsExportAndAScorerGivePyTorchsScores() throws IOException {
        Path model = folder.resolve("model");
        Path export = folder.resolve("model.sparrow");
        Parity.train("dcn", FIRST, model).succeeded();
        Sparrow.run("export", model, "--bits", 32, "--out", export).succeeded();
        float[] scores =
                Tensors.read(FIXTURES.resolve("dcn-scores.safetensors")).get("scores");
        double[] expected =
                IntStream.range(0, scores.length).mapToDouble(i -> scores[i]).toArray();
        assertThat(Sparrow.run("predict", model, LOG).scores()).containsExactly(expected, within(TOLERANCE));
        assertThat(Sparrow.run("predict", export, LOG).scores()).containsExactly(expected, within(TOLERANCE));
        try (var scorer = Scorer.open(export)) {
            List<Map<String, String>> rows = rowsOfLog();
            double[] together = scorer.score(rows);
            assertThat(together).containsExactly(expected, within(TOLERANCE));
            assertThat(rows.stream().mapToDouble(scorer::score).toArray()).isEqualTo(together);
        }
    }

    @Test
    void aStoppedRunResumesToTheSameBitsButNotAsAnotherModel() {
        Path model = folder.resolve("model");
        var steps = new AtomicInteger();
        assertThatThrownBy(() ->
                        trainer().stopWhen(() -> steps.incrementAndGet() == 7).train(model))
                .isInstanceOf(CancellationException.class);
        assertThatThrownBy(
                        () -> trainer().set("model.cross-layers", "2").resume().train(model))
                .hasMessageContaining("model.cross-layers is 2, but was 3");
        assertThat(trainer().resume().train(model).weightsDigest())
                .isEqualTo(trainer()
                        .set("train.threads", "1")
                        .train(folder.resolve("whole"))
                        .weightsDigest());
    }

    @Test
    void oneCategoryIsEnough() throws IOException {
        Path log = Files.writeString(folder.resolve("log.csv"), "y,user\n" + "1,a\n0,b\n0,c\n".repeat(200));
        JsonObject result = Sparrow.run(
                        "train",
                        log,
                        "--label",
                        "y",
                        "--out",
                        folder.resolve("model"),
                        "--json",
                        Sparrow.set("model.kind=dcn", "train.batch-size=10"))
                .json();
        assertThat(result.getDouble("log_loss")).isLessThan(0.1);
    }

    @Test
    void whatCannotBeBuiltIsRefused() {
        Path model = folder.resolve("model");
        Parity.train("dcn", FIRST, model, "model.cross-layers=0").refusedWith("model.cross-layers", "from 1 to 16");
        Parity.train("dcn", FIRST, model, "tables.default.dim=4096")
                .refusedWith("cross.0.weight", "fewer or smaller layers");
        Parity.train("dcn", FIXTURES.resolve("first.safetensors"), model).refusedWith("cross.0.weight is missing");
    }

    private static Trainer trainer() {
        return Trainer.on(LOG).config(FIXTURES.resolve("dcn.conf"));
    }

    /** The log has no quotes. */
    private static List<Map<String, String>> rowsOfLog() throws IOException {
        List<String[]> lines = Files.readAllLines(LOG).stream()
                .map(line -> line.split(",", -1))
                .toList();
        String[] names = lines.getFirst();
        return lines.stream()
                .skip(1)
                .map(cells -> IntStream.range(0, names.length)
                        .filter(column -> !names[column].equals("clicked"))
                        .boxed()
                        .collect(Collectors.toMap(column -> names[column], column -> cells[column])))
                .toList();
    }
}
