package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a newcomer reads, after the usual commands and the usual mistakes. */
class FirstStepsTest {
    @TempDir
    Path folder;

    @Test
    void aRunSpeaksOfTheLogAsItIsWritten() throws IOException {
        Path log = Files.writeString(folder.resolve("log.csv"), "y,user,item\nYes,u1,i1\nNo,u2,i2\n");
        Path model = folder.resolve("model");

        Sparrow.Outcome run =
                Sparrow.run("train", log, "--label", "y", "--out", model).succeeded();

        assertThat(run.out()).contains("2 examples in 1 step,");
        assertThat(run.err()).contains("The model is a regression.");
        for (String text : new String[] {
            run.err(), Sparrow.run("inspect", model).succeeded().out()
        }) {
            assertThat(text).contains("\"Yes\" is positive, \"No\" negative").doesNotContain("flagged");
        }
    }

    @Test
    void inspectTellsValidationFilesFromTheInput() throws IOException {
        Path log = log("log.csv", 600);
        Path validation = log("validation.csv", 200);
        Path model = folder.resolve("model");
        Sparrow.run(
                        "train",
                        log,
                        "--validation",
                        validation,
                        "--label",
                        "y",
                        "--out",
                        model,
                        Sparrow.set("model.kind=dlrm"))
                .succeeded();

        JsonObject contents = Sparrow.run("inspect", model, "--json").json();
        assertThat(contents.getStringList("inputs")).containsExactly(log.toString(), validation.toString());
        assertThat(Sparrow.run("inspect", model).out()).contains("validation " + validation);
    }

    @Test
    void smallScoresHaveNoExponent() throws IOException {
        Path log = log("log.csv", 300);
        Path model = folder.resolve("model");
        Sparrow.run(
                        "train",
                        log,
                        "--label",
                        "y",
                        "--out",
                        model,
                        Sparrow.ONE_EPOCH,
                        Sparrow.set("data.negative-sample-rate=0.00001"))
                .succeeded();

        assertThat(Sparrow.run("predict", model, log).succeeded().out())
                .contains("\n0.0000")
                .doesNotContain("E");
        assertThat(Sparrow.run("predict", model, log, "--explain").succeeded().out())
                .doesNotContain("E");
    }

    @Test
    void aLogInThePlaceOfAModelIsNamedAsSuchAndStaysIntact() throws IOException {
        Path log = log("log.csv", 300);
        String text = Files.readString(log);
        Path model = folder.resolve("model");
        Sparrow.run("train", log, "--label", "y", "--out", model, Sparrow.ONE_EPOCH)
                .succeeded();

        Sparrow.run("export", model, "--out", log).refusedWith("named like a log", "sparrow predict");
        Path unnamed = Files.copy(log, folder.resolve("clicks"));
        Sparrow.run("export", model, "--out", unnamed).refusedWith("is not an export", "delete it first");
        assertThat(unnamed).hasContent(text);
        Sparrow.run("eval", log, model).refusedWith("Name the model first");
        Sparrow.run("compare", model, model, log).refusedWith("after --on");
        assertThat(log).hasContent(text);
    }

    @Test
    void theOptionsOfOtherToolsGetAHint() throws IOException {
        Path log = log("log.csv", 10);

        Sparrow.run("train", log, "--label", "y", "--epochs", 3).refusedWith("To set train.epochs, write --set");
        Sparrow.run("train", log, "--label", "y", "--batch_size=3").refusedWith("train.batch-size");
        Sparrow.run("predict", folder, log, "--out", "scores.csv").refusedWith("end the command with > FILE");
        Sparrow.run("plan", log, "--label", "y,price").refusedWith("give --label once for each");
    }

    private Path log(String name, int rows) throws IOException {
        return Files.writeString(
                folder.resolve(name),
                IntStream.range(0, rows)
                        .mapToObj(row -> (row % 3 == 0 ? 1 : 0) + ",u" + row % 7 + "," + row * 37 % rows / 10.0 + "\n")
                        .collect(Collectors.joining("", "y,user,price\n", "")));
    }
}
