package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.tune.Budget;
import dev.sparrow.runtime.internal.tune.TuningRun;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneTest {
    /** Few trees keep the trials short. */
    private static final List<String> SETTINGS = List.of(
            "data.label=y",
            "data.features.bought.kind=ignore",
            "data.features.spend.kind=ignore",
            "model.trees=40",
            "model.crosses=4",
            "train.batch-size=64");

    private static final List<String> ENSEMBLE = Sparrow.set(SETTINGS.toArray(String[]::new));
    private static final int TRIALS = 5;

    @TempDir
    static Path folder;

    private static Path log;
    private static Path test;
    private static Path tuned;
    private static JsonObject whole;

    @BeforeAll
    static void tuneOnce() throws IOException {
        log = CausalLog.write(folder.resolve("log.csv"), CausalLog.rows(1200, 1));
        test = CausalLog.write(folder.resolve("test.csv"), CausalLog.rows(300, 2));
        tuned = folder.resolve("tuned");
        whole = tune(tuned, ENSEMBLE, "--test", test, "--trials", TRIALS).json();
    }

    @Test
    void theBestIsAnOrdinaryModelThatTrainMakesAgainFromItsSettings() throws IOException {
        JsonObject trained = trainAgain(tuned, "--test", test);

        assertThat(whole.getInt("best_trial")).isGreaterThan(1);
        assertThat(whole.fields().keySet()).containsAll(trained.fields().keySet());
        for (String field : List.of("weights_digest", "labels", "validation", "steps")) {
            assertThat(whole.fields().get(field)).isEqualTo(trained.fields().get(field));
        }
        assertThat(Sparrow.run("eval", tuned, test, "--json").json().getDouble("log_loss"))
                .isEqualTo(whole.getDouble("log_loss"));
        assertThat(tuned.resolve("report.html")).isRegularFile();
        assertThat(tuned.resolve("sparrow-trials")).doesNotExist();
        List<String> table = Files.readAllLines(tuned.resolve("trials.csv"));
        assertThat(table).hasSize(1 + TRIALS);
        assertThat(table.get(whole.getInt("best_trial"))).startsWith(whole.getInt("best_trial") + ",best,");
        assertThat(table.getFirst())
                .contains("model.dropout", "model.tree-depths")
                .doesNotContain("model.trees", "model.crosses", "train.batch-size");
    }

    @Test
    void aStoppedSearchGoesOnToTheSameTrialsWhateverTheTestRowsSay() throws IOException {
        Path out = folder.resolve("stopped");
        Path otherTest = CausalLog.write(folder.resolve("other.csv"), CausalLog.rows(200, 3));
        stopAfterTrial(2, out, otherTest);
        String journal = Files.readString(out.resolve("tune.json"));
        List<Object> same = List.of(ENSEMBLE, "--test", otherTest, "--trials", TRIALS);

        tune(out, same).refusedWith("unfinished search", "--resume");
        tune(out, same, "--resume", Sparrow.set("train.seed=2")).refusedWith("train.seed is 2, but was 1");
        tune(out, same, "--resume", Sparrow.set("model.dropout=0"))
                .refusedWith("model.dropout is set, but was searched");
        tune(out, ENSEMBLE, "--resume").refusedWith("no --test is given");
        Sparrow.run("tune", test, "--out", out, same, "--resume").refusedWith("has 300 rows");
        assertThat(out.resolve("tune.json")).hasContent(journal);
        Sparrow.Outcome resumed = tune(out, same, "--resume");

        assertThat(resumed.err())
                .contains("Resuming after trial 2")
                .doesNotContain("Trial 2 ", "epochs, the validation rows have");
        assertThat(resumed.digest()).isEqualTo(whole.getString("weights_digest"));
        assertThat(trialsOf(resumed.json())).isEqualTo(trialsOf(whole));
        Sparrow.Outcome again = tune(out, same, "--resume");
        assertThat(again.err()).contains("only evaluated").doesNotContain("Restoring");
        assertThat(again.digest()).isEqualTo(resumed.digest());

        Files.writeString(out.resolve("tune.json"), journal.replace("\"version\":1", "\"version\":2"));
        tune(out, same, "--resume").refusedWith("format version 2");
    }

    @Test
    void severalLabelsWithSetEpochsGainFromTheSearchAndEndTrainedOnAllRows() throws IOException {
        Path named = Files.writeString(
                folder.resolve("named.csv"), Files.readString(log).replaceFirst("spend", "\"=a,b\""));
        Path out = folder.resolve("several");

        JsonObject found = Sparrow.run(
                        "tune",
                        named,
                        "--out",
                        out,
                        "--json",
                        "--trials",
                        4,
                        "--label",
                        "y",
                        "--label",
                        "bought",
                        "--label",
                        "=a,b",
                        Sparrow.set(
                                "data.labels.bought.given=y",
                                "model.kind=dcn",
                                "train.epochs=1",
                                "train.batch-size=128"))
                .json();

        assertThat(found.getObjects("trials")
                        .get(found.getInt("best_trial") - 1)
                        .getDouble("gain"))
                .isPositive();
        JsonObject trained = Sparrow.run(
                        "train",
                        named,
                        "--config",
                        out.resolve("best.conf"),
                        "--out",
                        folder.resolve("several-again"),
                        "--json")
                .json();
        for (String field : List.of("weights_digest", "labels", "examples")) {
            assertThat(found.fields().get(field)).isEqualTo(trained.fields().get(field));
        }
        assertThat(out.resolve("trials.csv")).content().contains(",auc_bought,log_loss_bought,\"rmse_=a,b\",");
    }

    @Test
    void aTrialThatFailsCostsOnlyItself() {
        // Only the batch size is left to search, and a larger batch has no room for its ids.
        Sparrow.Outcome outcome = tune(
                folder.resolve("failing"),
                "--label",
                "spend",
                "--trials",
                2,
                Sparrow.set(
                        "tables.default={ learning-rate = 0.02, dim = 4, weight-decay = 0 }",
                        "model={ learning-rate = 0.003, dropout = 0, top = [8], bottom = [8], weight-decay = 0 }",
                        "train.epochs=1",
                        "train.max-ids-per-batch=300"));

        assertThat(outcome.json().getInt("best_trial")).isEqualTo(1);
        assertThat(outcome.json().getObjects("trials").getLast().getString("outcome"))
                .isEqualTo("failed");
        assertThat(outcome.err()).contains("Trial 2 cannot go on.");
    }

    @Test
    void aSearchThatVersionOneSavedIsComparedAndExtended() throws IOException {
        Path fixture = Sparrow.RESOURCES.resolve("search-1");
        Path out = Files.createDirectory(folder.resolve("saved"));
        for (Path file : FileIo.list(fixture.resolve("model"))) {
            Files.copy(file, out.resolve(file.getFileName()));
        }
        assertThat(Sparrow.run("compare", out, out, "--json")
                        .json()
                        .getObjects("models")
                        .getFirst()
                        .getDouble("auc"))
                .isCloseTo(0.74696, within(1e-5));
        Sparrow.Outcome extended = Sparrow.run(
                "tune",
                fixture.resolve("log.csv"),
                "--config",
                fixture.resolve("given.conf"),
                "--out",
                out,
                "--trials",
                3,
                "--resume",
                "--json");
        assertThat(extended.json().getObjects("trials")).hasSize(3);
        assertThat(extended.err()).contains("Resuming after trial 2");
    }

    @Test
    void withNoTimeOnlyTheDefaultIsTrained() {
        Path out = folder.resolve("hurried");

        JsonObject found = tune(out, ENSEMBLE, "--time", "0.1s").json();

        assertThat(found.getObjects("trials")).hasSize(1);
        assertThat(found.getString("weights_digest"))
                .isEqualTo(Sparrow.run("train", log, ENSEMBLE, "--out", out, "--json")
                        .digest());
    }

    @Test
    void badInputIsRefusedAndLeavesNoFolder() throws IOException {
        Path out = folder.resolve("refused");
        Path few = CausalLog.write(folder.resolve("few.csv"), CausalLog.rows(60, 4));

        tune(out, ENSEMBLE, "--time", "90").refusedWith("--time", "unit");
        tune(out, ENSEMBLE, "--trials", 0).refusedWith("--trials is 0");
        tune(out, ENSEMBLE, "--time", "1m", "--trials", 3).refusedWith("either --time or --trials");
        tune(out, ENSEMBLE, Sparrow.set("train.epochs=0")).refusedWith("nothing to tune");
        Sparrow.run("tune", few, ENSEMBLE, "--out", out).refusedWith("--validation");

        assertThat(out).doesNotExist();
    }

    private static Sparrow.Outcome tune(Path out, Object... options) {
        return Sparrow.run("tune", log, "--out", out, "--json", List.of(options));
    }

    private static JsonObject trainAgain(Path model, Object... options) {
        return Sparrow.run(
                        "train",
                        log,
                        "--config",
                        model.resolve("best.conf"),
                        "--out",
                        folder.resolve("again"),
                        "--json",
                        List.of(options))
                .json();
    }

    /** As a signal does, once the next trial is under way. */
    private static void stopAfterTrial(int trial, Path out, Path tests) throws IOException {
        var interrupter = new TrainingListener() {
            @Override
            public void reading(String pass, double share) {
                if (pass.equals("trial " + (trial + 1))) {
                    Thread.currentThread().interrupt();
                }
            }
        };
        Overrides given = Overrides.NONE.withFile(Files.write(folder.resolve("given.conf"), SETTINGS));
        var run = new TuningRun(
                given, List.of(log), List.of(), List.of(tests), new Budget.Trials(TRIALS), false, interrupter);
        try {
            assertThatThrownBy(() -> run.run(out))
                    .isInstanceOf(CancellationException.class)
                    .hasMessageContaining("--resume");
        } finally {
            Thread.interrupted();
        }
    }

    private static List<JsonObject> trialsOf(JsonObject result) {
        return result.getObjects("trials").stream()
                .map(trial -> trial.without("seconds"))
                .toList();
    }
}
