package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.published.Outcome;
import dev.sparrow.model.internal.published.Publisher;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.testing.GeneratedLog;
import dev.sparrow.runtime.testing.JsonObject;
import dev.sparrow.runtime.testing.StoppedRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Published folders of real training runs, and the commands on them. */
class PublishedModelTest {
    /** A base and two deltas, with rows that expire, as format 1 wrote them. It is never made anew. */
    private static final Path FIXTURE = Sparrow.RESOURCES.resolve("published-1");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"column-wise, bfloat16", "row-wise, float32"})
    void theVersionsOfARunAreItsExports(String sharding, String precision) {
        Path log = GeneratedLog.in(folder, 2000);
        Trainer trainer = StoppedRuns.trainer(
                log,
                "devices=2",
                "train.checkpoint-every=1",
                "tables.default={dim = 8, optimizer = adam, precision = " + precision + "}",
                "tables.C1={ids = zch, rows = 48, buckets = 4}",
                "tables.C2={ids = exact, min-count = 2, expire-after = 3, sharding = " + sharding + "}",
                "tables.C3={ids = identity, rows = 200, sharding = " + sharding + "}");
        try (var publisher = new Publisher(published(), 4, _ -> {})) {
            for (int steps : new int[] {4, 1, 12, 2}) {
                StoppedRuns.stopAfter(steps, trainer, model());
                assertThat(publisher.publish(
                                new ModelFiles(model()).checkpoints().getFirst(), List.of()))
                        .isInstanceOfSatisfying(
                                Outcome.Published.class,
                                version -> assertThat(version.isBase()).isEqualTo(steps == 4));
                Sparrow.run("export", model(), "--bits", 4, "--out", export()).succeeded();
                assertSameOutput("predict", log);
                assertThat(inspect(published()).getString("weights_digest"))
                        .isEqualTo(inspect(export()).getString("weights_digest"));
                assertThat(inspect(published()).node().get("tables"))
                        .isEqualTo(inspect(export()).node().get("tables"));
            }
        }
    }

    @Test
    void anEnsembleIsPublishedAndExportedAsTheCommandDoes() {
        Path log = GeneratedLog.in(folder, 2000);
        TrainingResult result = Trainer.on(log)
                .label("label")
                .set("data.negative-sample-rate", "0.5")
                .train(model());
        assertThat(Manifest.read(new ModelFiles(model()).finished()).model().ensemble())
                .isPresent();
        assertBaseAndExportAreTheCommands(result);
        assertSameOutput("eval", log);
        assertThat(Sparrow.run("compare", published(), export(), "--on", log)
                        .succeeded()
                        .out())
                .contains("published");

        Sparrow.run("export", published(), "--out", export())
                .refusedWith("is a published folder", "give the folder that train wrote");
        Sparrow.run("export", model(), "--out", published().resolve("x")).refusedWith("inside a published folder");
        Sparrow.run("recommend", published()).refusedWith(published(), "recommends no items");
        assertThatThrownBy(() -> result.export(export(), 7)).hasMessage("bits is 7, but must be 32, 16, 8, 4 or 2.");
        StoppedRuns.trainer(log).train(model());
        assertThatThrownBy(() -> result.export(export(), 8))
                .hasMessageContaining("no longer holds the model " + result.weightsDigest());
    }

    @Test
    void aModelFromEventsIsPublishedAndExportedAsTheCommandDoes() throws IOException {
        var random = new Random(1);
        Path events = Files.write(
                folder.resolve("events.csv"),
                Stream.concat(
                                Stream.of("user,item"),
                                IntStream.range(0, 600).mapToObj(event -> "u" + event / 6 + ",i" + random.nextInt(40)))
                        .toList());
        assertBaseAndExportAreTheCommands(Trainer.on(events)
                .events("user", "item")
                .set("train.epochs", "1")
                .train(model()));
        assertSameOutput("recommend");
        assertSameOutput("eval", events, "--keep-seen");
        Sparrow.run("predict", published(), events).refusedWith(published(), "Use sparrow recommend");
    }

    @Test
    void whatFormatOneWroteScoresAsItDidAndIsBuiltOn() throws IOException {
        JsonObject expected = JsonObject.parse(Files.readString(FIXTURE.resolve("expected.json")));
        JsonObject found = inspect(FIXTURE.resolve("published"));
        assertThat(found.getString("kind")).isEqualTo("published");
        assertThat(found.getInt("deltas")).isEqualTo(2);
        assertThat(found.getInt("held_back_versions")).isEqualTo(1);
        assertThat(found.getString("weights_digest")).isEqualTo(expected.getString("weights_digest"));
        assertThat(Sparrow.run("inspect", FIXTURE.resolve("published")).out())
                .containsPattern("held back +1\\. Step 9: the loss is not finite");
        assertThat(Sparrow.run("predict", FIXTURE.resolve("published"), FIXTURE.resolve("rows.csv"))
                        .scores())
                .containsExactly(
                        expected.getDoubleList("scores").stream()
                                .mapToDouble(Double::doubleValue)
                                .toArray(),
                        within(1e-6));

        List<String> notes = new ArrayList<>();
        Files.createDirectory(published());
        for (Path file : FileIo.list(FIXTURE.resolve("published"))) {
            Files.copy(file, published().resolve(FileIo.nameOf(file)));
        }
        try (var publisher = new Publisher(published(), 8, notes::add)) {
            assertThat(publisher.publish(
                            new ModelFiles(FIXTURE.resolve("next"))
                                    .checkpoints()
                                    .getFirst(),
                            List.of()))
                    .isInstanceOfSatisfying(Outcome.Published.class, version -> {
                        assertThat(version.isBase()).isFalse();
                        assertThat(version.digest())
                                .isEqualTo(inspect(FIXTURE.resolve("next")).getString("weights_digest"));
                    });
        }
        assertThat(notes).isEmpty();
    }

    private void assertBaseAndExportAreTheCommands(TrainingResult result) {
        Sparrow.run("export", model(), "--bits", 8, "--out", export()).succeeded();
        Path own = folder.resolve("own.sparrow");
        assertThat(result.export(own, 8)).isEqualTo(own.toFile().length());
        assertThat(own).hasSameBinaryContentAs(export());
        try (var publisher = new Publisher(published(), 8, _ -> {})) {
            assertThat(publisher.publish(new ModelFiles(model()).finished(), List.of()))
                    .isEqualTo(new Outcome.Published(
                            result.totalSteps(),
                            result.weightsDigest(),
                            own.toFile().length(),
                            true));
        }
        try (var version = Exports.open(published())) {
            assertThat(version.layers().getFirst().file()).hasSameBinaryContentAs(export());
        }
    }

    private void assertSameOutput(String command, Object... arguments) {
        assertThat(Sparrow.run(command, published(), List.of(arguments))
                        .succeeded()
                        .out())
                .isNotEmpty()
                .isEqualTo(Sparrow.run(command, export(), List.of(arguments)).out());
    }

    private static JsonObject inspect(Path model) {
        return Sparrow.run("inspect", model, "--json").json();
    }

    private Path model() {
        return folder.resolve("model");
    }

    private Path published() {
        return folder.resolve("published");
    }

    private Path export() {
        return folder.resolve("model.sparrow");
    }
}
