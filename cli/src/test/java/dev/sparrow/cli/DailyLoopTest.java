package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Yesterday's model, today's down-sampled log, and the figures that a gate reads. */
class DailyLoopTest {
    private static final List<String> FIXED = Sparrow.set(
            "data={ label = y, infer = false, features { user.kind = category, ad.kind = category, price { kind = number, transform = log1p } } }",
            "tables={ user { rows = 512, ids = zch }, ad { rows = 4096, storage = ssd, cache-rows = 16 } }",
            "train={ epochs = 1, holdout = 0, batch-size = 50, order = by-input, shuffle-window = 600, warmup-steps = 60, checkpoint-every = 15 }");

    @TempDir
    Path folder;

    @Test
    void theCommandsOfTheManualRun() throws IOException {
        Files.createDirectories(folder.resolve("logs"));
        for (int day = 1; day <= 3; day++) {
            Path parts = Files.createDirectories(folder.resolve("logs/day-" + day));
            Files.move(log(day, 20_000, 0.1), parts.resolve("part-0.csv"));
            Files.createFile(parts.resolve("_SUCCESS"));
            Files.move(log(10 + day, 3000, 1), folder.resolve("logs/check-" + day + ".csv"));
        }
        List<String> commands = Files.readString(Sparrow.ROOT.resolve("docs/daily.md"))
                .replace("\\\n", "")
                .lines()
                .filter(line -> line.startsWith("./sparrow "))
                .toList();

        assertThat(commands).hasSizeGreaterThan(4);
        for (String command : commands) {
            Sparrow.run(Arrays.stream(command.split(" +", -1))
                            .skip(1)
                            .map(word -> word.matches("(logs|models|serving)/.*")
                                    ? folder.resolve(word).toString()
                                    : word)
                            .toList())
                    .succeeded();
        }
        assertThat(folder.resolve("serving/clicks.sparrow")).isRegularFile();
    }

    @ParameterizedTest
    @CsvSource({"1, auto", "2, auto", "3, 1", "4, 1"})
    void aTenthOfTheNegativesGivesTrueProbabilities(int seed, String epochs) throws IOException {
        Sparrow.run(
                        "train",
                        log(seed, 200_000, 0.1),
                        "--label",
                        "y",
                        "--out",
                        model("m"),
                        Sparrow.set("data.negative-sample-rate=0.1", "train.seed=" + seed, "train.epochs=" + epochs))
                .succeeded();
        Sparrow.run("export", model("m"), "--out", model("export")).succeeded();
        Path day = log(9, 50_000, 1);

        JsonObject whole = Sparrow.run("eval", model("m"), day, "--json").json();
        assertThat(whole.getDouble("mean_label")).isBetween(0.03, 0.08);
        assertThat(whole.getDouble("mean_score")).isCloseTo(whole.getDouble("mean_label"), withinPercentage(10));
        assertThat(whole.getDouble("normalized_entropy")).isLessThan(0.97);
        assertThat(Sparrow.run("eval", model("export"), day, "--json").json().getDouble("mean_score"))
                .isCloseTo(whole.getDouble("mean_score"), within(1e-6));
    }

    @Test
    void neitherSampledValidationFilesNorAChildWithAnotherRateSpoilTheScores() throws IOException {
        List<String> sampled = Sparrow.set("data.negative-sample-rate=0.1", "train.epochs=1");
        Sparrow.Outcome parent = Sparrow.run(
                "train",
                log(1, 100_000, 0.1),
                "--validation",
                log(2, 20_000, 0.1),
                "--label",
                "y",
                "--out",
                model("a"),
                sampled);
        Path whole = log(3, 20_000, 1);
        Sparrow.run(
                        "train",
                        whole,
                        "--from",
                        model("a"),
                        "--out",
                        model("b"),
                        Sparrow.set("data.negative-sample-rate=1", "train.epochs=0"))
                .succeeded();

        assertThat(parent.succeeded().err()).contains("look sampled themselves");
        assertThat(model("a").resolve("schema.conf")).content().contains("negative-sample-rate = 0.1");
        JsonObject scores = Sparrow.run("eval", model("a"), whole, "--json").json();
        assertThat(scores.getDouble("mean_score")).isCloseTo(scores.getDouble("mean_label"), withinPercentage(40));
        assertThat(Sparrow.run("eval", model("b"), whole, "--json").json().getDouble("mean_score"))
                .isCloseTo(scores.getDouble("mean_score"), within(1e-6));
    }

    @Test
    void aChildAlwaysLearnsOrIsRefused() throws IOException {
        Path log = log(1, 1000, 1);
        Sparrow.run(
                        "train",
                        log,
                        FIXED,
                        "--out",
                        model("import"),
                        Sparrow.set("train={ epochs = 0, warmup-steps = 0, decay = linear, decay-steps = 5 }"))
                .succeeded();

        assertThat(Sparrow.run("train", log, "--from", model("import"), "--out", model("a"), "--json")
                        .json()
                        .getLong("steps"))
                .isPositive();
        Sparrow.run("train", log, "--from", model("a"), "--out", model("b")).refusedWith("decayed to 0");
    }

    @Test
    void aSampledLogDoesNotGuessWhichWordIsPositive() throws IOException {
        Path log = Files.write(
                folder.resolve("words.csv"),
                Files.readAllLines(log(1, 500, 0.1)).stream()
                        .map(line -> line.replaceFirst("^1", "stayed").replaceFirst("^0", "left"))
                        .toList());

        Sparrow.run("train", log, "--label", "y", "--out", model("m"), Sparrow.set("data.negative-sample-rate=0.1"))
                .refusedWith("Set data.positive");
    }

    @Test
    void twoDaysInTurnAreOneOrderedPassAndTheChildOutlivesItsParent() throws IOException {
        Path first = log(1, 2000, 1);
        Path second = log(2, 3000, 1);
        String both = Sparrow.run("train", first, second, FIXED, "--out", model("both"), "--json")
                .digest();
        String parent = Sparrow.run("train", first, FIXED, "--out", model("a"), "--json")
                .digest();
        List<Path> files = FileIo.list(model("a"));
        var steps = new AtomicInteger();

        assertThatThrownBy(() -> Trainer.on(second)
                        .from(model("a"))
                        .stopWhen(() -> steps.incrementAndGet() == 7)
                        .train(model("b")))
                .isInstanceOf(CancellationException.class);
        assertThat(Sparrow.run("inspect", model("a"), "--json").digest()).isEqualTo(parent);
        assertThat(FileIo.list(model("a"))).isEqualTo(files);
        Files.move(model("a"), model("gone"));

        assertThat(Sparrow.run("train", second, "--from", model("a"), "--out", model("b"), "--resume", "--json")
                        .digest())
                .isEqualTo(both);
        JsonObject child = Sparrow.run("inspect", model("b"), "--json").json();
        assertThat(List.of(child.getString("parent_digest"), child.getLong("step"), child.getStringList("inputs")))
                .containsExactly(parent, 100L, List.of(second.toString()));
        List<Object> from = List.of("train", second, "--from", model("gone"), "--out", model("c"), "--json");
        assertThat(Sparrow.run(
                                from,
                                Sparrow.set(
                                        "tables.default.learning-rate=0",
                                        "model.learning-rate=0",
                                        "tables.user.eviction=least-recent"))
                        .json()
                        .getLong("total_steps"))
                .isEqualTo(100);
        Sparrow.run(from, Sparrow.set("tables.default.dim=4", "model.top=[2]"))
                .refusedWith("only its rates may change", "\"model\"", "tables.ad");
        Sparrow.run("train", second, "--from", model("gone"), "--out", model("gone"))
                .refusedWith("has to stay as it is");
        Path narrow = Files.write(
                folder.resolve("narrow.csv"),
                Files.readAllLines(second).stream()
                        .map(line -> line.substring(0, line.lastIndexOf(',')))
                        .toList());
        Sparrow.run("train", narrow, "--from", model("gone"), "--out", model("d"))
                .refusedWith("no column \"price\"");
    }

    /** With one batch of plain SGD, a weight of 2 is a row that is there twice, but for the batch's size. */
    @Test
    void aWeightCountsAsSoManyRowsInTheLossAndInEveryMetric() throws IOException {
        List<String> rows = Files.readAllLines(log(1, 400, 1));
        List<String> weighted = new ArrayList<>(List.of(rows.getFirst() + ",w"));
        List<String> repeated = new ArrayList<>(List.of(rows.getFirst() + ",w"));
        for (int row = 1; row < rows.size(); row++) {
            weighted.add(rows.get(row) + "," + row % 2 * 2);
            repeated.addAll(Collections.nCopies(row % 2 * 2, rows.get(row) + ",1"));
        }
        List<JsonObject> results = new ArrayList<>();
        for (List<String> lines : List.of(weighted, repeated)) {
            Path log = Files.write(folder.resolve("weights.csv"), lines);
            Sparrow.run(
                            "train",
                            log,
                            FIXED,
                            "--out",
                            model("m"),
                            Sparrow.set(
                                    "data.weight=w",
                                    "tables.user.ids=hash",
                                    "train={ batch-size = 400, epochs = 5, warmup-steps = 0 }",
                                    "model={ optimizer = sgd, learning-rate = 0.5 }",
                                    "tables.default.optimizer=sgd"))
                    .succeeded();
            results.add(Sparrow.run("eval", model("m"), log, "--group", "user", "--json")
                    .json());
        }

        for (String figure :
                List.of("log_loss", "auc", "normalized_entropy", "mean_score", "mean_label", "grouped_auc")) {
            assertThat(results.getFirst().getDouble(figure))
                    .as(figure)
                    .isCloseTo(results.getLast().getDouble(figure), within(figure.endsWith("auc") ? 2e-3 : 1e-5));
        }
        for (String weight : List.of("-1", "heavy", "")) {
            weighted.set(300, rows.get(300) + "," + weight);
            Path log = Files.write(folder.resolve("bad.csv"), weighted);
            Sparrow.run("train", log, "--label", "y", "--out", model("bad"), Sparrow.set("data.weight=w"))
                    .refusedWith("line 301", "column \"w\"", "is not a weight");
        }
        Sparrow.run("train", log(1, 400, 1), "--label", "y", "--out", model("bad"), Sparrow.set("data.weight=w"))
                .refusedWith("no column \"w\" for the weight");
    }

    @Test
    void unseenIdsAreCountedByTableInAModelAndInItsExport() throws IOException {
        Sparrow.run("train", log(1, 5000, 1), FIXED, "--out", model("m")).succeeded();
        Sparrow.run("export", model("m"), "--out", model("export")).succeeded();
        Path day = Files.writeString(
                folder.resolve("new.csv"), "y,user,ad,price\n1,u1,a1,1\n0,new,a2,1\n0,u2,,1\n1,u3,newer,1\n");

        for (Path model : List.of(model("m"), model("export"))) {
            assertThat(Sparrow.run("eval", model, day, "--json")
                            .json()
                            .getObject("unseen_ids")
                            .fields())
                    .isEqualTo(Map.of("user", 0.25, "ad", 1 / 3.0));
        }
    }

    @Test
    void rowsWithNoGroupAreNoGroup() throws IOException {
        Sparrow.run("train", log(1, 1000, 1), FIXED, "--out", model("m")).succeeded();
        Path day = Files.writeString(
                folder.resolve("new.csv"), "y,user,ad,price\n1,NULL,a1,1\n0,NULL,a2,1\n1,,a1,1\n0,,a2,1\n");

        assertThat(Sparrow.run("eval", model("m"), day, "--group", "user", "--json")
                        .json()
                        .isNull("grouped_auc"))
                .isTrue();
    }

    @Test
    void validationFilesDecideWhenToStopAndNoTrainingRowIsSetAside() throws IOException {
        Sparrow.Outcome run = Sparrow.run(
                "train",
                log(1, 3000, 1),
                "--validation",
                log(2, 2000, 1),
                "--test",
                log(3, 500, 1),
                log(4, 500, 1),
                Sparrow.set("model.kind=dlrm"),
                "--label",
                "y",
                "--out",
                model("m"));

        assertThat(run.succeeded().err()).contains("Training on 3,000 rows until the model stops improving.");
        double auc = Sparrow.run("eval", model("m"), folder.resolve("log-2.csv"), "--json")
                .json()
                .getDouble("auc");
        assertThat(run.err()).contains(Wording.format("AUC of %.4f: the best so far", auc));
    }

    private Path model(String name) {
        return folder.resolve(name);
    }

    /** About one row in twenty is a click. Each negative is kept with this chance. */
    private Path log(int day, int rows, double kept) throws IOException {
        var random = new SplittableRandom(day);
        List<String> lines = new ArrayList<>(List.of("y,user,ad,price"));
        for (int row = 0; row < rows; row++) {
            int user = random.nextInt(100);
            int ad = random.nextInt(30);
            boolean click =
                    random.nextDouble() < BinaryMetrics.probability(-3.5f + (float) (Math.sin(user) + Math.cos(ad)));
            if (click || random.nextDouble() < kept) {
                lines.add((click ? 1 : 0) + ",u" + user + ",a" + ad + "," + random.nextInt(1000) / 10.0);
            }
        }
        return Files.write(folder.resolve("log-" + day + ".csv"), lines);
    }
}
