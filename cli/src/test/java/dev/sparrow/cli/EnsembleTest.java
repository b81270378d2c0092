package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.model.Scorer;
import dev.sparrow.model.internal.additive.AdditiveModel;
import dev.sparrow.model.internal.saved.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The default model of a small log, through every command that takes a model. */
class EnsembleTest {
    @TempDir
    static Path folder;

    private static Path log;
    private static Path rows;
    private static Path model;
    private static String digest;
    private static double[] scores;

    @BeforeAll
    static void train() throws IOException {
        log = write("log.csv", 1, 2500);
        rows = write("rows.csv", 2, 40);
        model = folder.resolve("model");
        digest = Sparrow.run("train", log, "--label", "y", "--out", model, "--json")
                .digest();
        scores = Sparrow.run("predict", model, rows).scores();
    }

    @Test
    void itHasCrossesAndTrees() {
        AdditiveModel additive = Manifest.read(model.resolve("sparrow.manifest"))
                .model()
                .ensemble()
                .orElseThrow()
                .additive();
        assertThat(additive.crosses()).anyMatch(cross -> cross.order() > 1);
        assertThat(additive.trees()).isNotEmpty();
    }

    @Test
    void threadsAndTiersChangeNoBit() {
        assertThat(Sparrow.run(
                                "train",
                                log,
                                "--label",
                                "y",
                                "--out",
                                folder.resolve("other"),
                                "--json",
                                Sparrow.set("train.threads=3", "tables.default={ storage = ssd, cache-rows = 16 }"))
                        .digest())
                .isEqualTo(digest);
    }

    @Test
    void theScorerAgreesWithPredictWhicheverColumnsAreShared() throws IOException {
        Path export = folder.resolve("export.sparrow");
        Sparrow.run("export", model, "--bits", 32, "--out", export).succeeded();
        List<String> lines = Files.readAllLines(rows);
        try (var scorer = Scorer.open(export)) {
            for (int row = 0; row < scores.length; row++) {
                String[] cells = lines.get(row + 1).split(",", -1);
                Map<String, String> user = Map.of("user", cells[1], "x", cells[4]);
                Map<String, String> item = Map.of("item", cells[2], "tags", cells[3]);
                Map<String, String> whole = new HashMap<>(user);
                whole.putAll(item);
                assertThat(scorer.score(whole)).isCloseTo(scores[row], within(1e-6));
                assertThat(scorer.score(user, List.of(item, item)))
                        .containsExactly(new double[] {scores[row], scores[row]}, within(1e-6));
            }
        }
    }

    @Test
    void safetensorsCarryItThereAndBack() {
        Path tensors = folder.resolve("weights.safetensors");
        assertThat(Sparrow.run("export", model, "--format", "safetensors", "--out", tensors)
                        .succeeded()
                        .err())
                .contains("model.kind=dlrm");
        Path back = folder.resolve("back");
        Sparrow.run("train", log, "--label", "y", "--init", tensors, "--out", back, Sparrow.set("train.epochs=0"))
                .succeeded();
        assertThat(Sparrow.run("predict", back, rows).scores()).containsExactly(scores, within(1e-5));
    }

    @Test
    void aChildOfNoEpochsScoresTheSameAndOneOfSetEpochsNoWorse() throws IOException {
        Path same = folder.resolve("same");
        Sparrow.run("train", log, "--from", model, "--out", same, Sparrow.set("train.epochs=0"))
                .succeeded();
        assertThat(Sparrow.run("predict", same, rows).scores()).containsExactly(scores, within(1e-6));

        Path child = folder.resolve("child");
        Sparrow.run("train", write("more.csv", 3, 5000), "--from", model, "--out", child, Sparrow.ONE_EPOCH)
                .succeeded();
        Path fresh = write("fresh.csv", 4, 10_000);
        assertThat(lossOf(child, fresh)).isLessThan(lossOf(model, fresh));
    }

    @Test
    void explanationsAddUpToItsLogit() {
        List<String> lines = Sparrow.run("predict", model, rows, "--explain")
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
        for (int row = 0; row < scores.length; row++) {
            assertThat(Stream.of(lines.get(row).split(",", -1))
                            .skip(1)
                            .mapToDouble(Double::parseDouble)
                            .sum())
                    .isCloseTo(Math.log(scores[row] / (1 - scores[row])), within(1e-4));
        }
    }

    private static double lossOf(Path trained, Path file) {
        return Sparrow.run("eval", trained, file, "--json").json().getDouble("log_loss");
    }

    /** A pair of ids and a threshold decide, and some numbers are missing. */
    private static Path write(String name, int seed, int count) throws IOException {
        var random = new SplittableRandom(seed);
        List<String> lines = new ArrayList<>(List.of("y,user,item,tags,x"));
        for (int row = 0; row < count; row++) {
            int user = random.nextInt(15);
            int item = random.nextInt(12);
            int tag = random.nextInt(6);
            double x = random.nextInt(10_000) / 1000.0;
            double logit = 2 * Math.sin(user * user + 7.0 * user * item) + (x > 6 == tag > 2 ? 1 : -1);
            lines.add((random.nextDouble() < 1 / (1 + Math.exp(-logit)) ? 1 : 0) + ",u" + user + ",i" + item + ",t"
                    + tag + "|s" + random.nextInt(4) + "," + (row % 10 == 0 ? "" : x));
        }
        return Files.write(folder.resolve(name), lines);
    }
}
