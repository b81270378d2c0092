package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.testing.JsonObject;
import dev.sparrow.runtime.testing.StoppedRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the command line does and says when a run cannot simply go on. */
class ResumeTest {

    @TempDir
    Path folder;

    private Path log;
    private Path model;

    @BeforeEach
    void generate() {
        log = Sparrow.generate(folder, 2000);
        model = folder.resolve("model");
    }

    @Test
    void resumeIsAlwaysSafeToRepeat() {
        Sparrow.Outcome first = resume();
        assertThat(first.err()).contains("no checkpoint", "step 0");
        Sparrow.Outcome again = resume();
        assertThat(again.err()).contains("already finished").doesNotContain("Training on");
        assertThat(again.json().without("seconds")).isEqualTo(first.json().without("seconds"));
    }

    @Test
    void anUnfinishedRunIsNotOverwrittenAndLeavesTheFinishedModelInUse() {
        train(model, "train.seed=5").succeeded();
        double[] scores = Sparrow.run("predict", model, log).scores();
        assertThatThrownBy(() -> StoppedRuns.trainer(log).stopWhen(() -> true).train(model))
                .hasMessageContaining("--resume");
        train(model).refusedWith(model, "unfinished", "--resume");
        assertThat(inspect().getString("kind")).isEqualTo("checkpoint");
        assertThat(Sparrow.run("predict", model, log).scores()).isEqualTo(scores);
        assertThat(resume().digest()).isEqualTo(train(folder.resolve("whole")).digest());
    }

    @Test
    void otherDataOrAnotherModelIsRefusedWithWhatDiffers() throws IOException {
        stopAfter(3);
        resume("model.top=[9]", "tables.C2.rows=77")
                .refusedWith("model.top is [9], but was [8]", "tables.C2.rows is 77, but was auto");
        Sparrow.run(command(model), "--resume", "--test", log).refusedWith("--test is given");
        Sparrow.run(command(model), "--resume", "--init", log).refusedWith("--init is not the file");
        Sparrow.run(command(model), log, "--resume").refusedWith("2 input files");
        List<String> lines = Files.readAllLines(log);
        Files.write(log, lines.subList(0, 1500));
        resume().refusedWith(log + " has 1,499 rows", "had 2,000");
        Collections.swap(lines, 5, 6);
        Files.write(log, lines);
        resume().refusedWith("does not have the contents");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut", "flip", "gone", "manifest", "newer"})
    void aDamagedCheckpointIsNamedAndTheOneBeforeIsUsed(String damage) throws IOException {
        stopAfter(10, "train.checkpoint-every=5");
        Path manifest = new ModelFiles(model).checkpoints().getFirst();
        Path file = List.of("manifest", "newer").contains(damage)
                ? manifest
                : model.resolve(StoppedRuns.latest(model).rows().getLast().file());
        byte[] bytes = Files.readAllBytes(file);
        switch (damage) {
            case "cut" -> Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
            case "gone" -> Files.delete(file);
            case "newer" -> Files.writeString(file, Files.readString(file).replaceFirst("model \\d+", "model 99"));
            default -> {
                bytes[bytes.length / 2] ^= 4;
                Files.write(file, bytes);
            }
        }
        Sparrow.run("inspect", model).refusedWith(file);
        Sparrow.Outcome resumed = resume();
        assertThat(resumed.err()).contains("step 10 cannot be used", file.toString(), "Resuming after step 5");
        assertThat(resumed.digest()).isEqualTo(train(folder.resolve("whole")).digest());
    }

    @Test
    void withNoWholeCheckpointTheRunStopsAndTouchesNothing() throws IOException {
        stopAfter(10, "train.checkpoint-every=5");
        Files.write(model.resolve(StoppedRuns.latest(model).rows().getFirst().file()), new byte[10]);
        List<Path> files = FileIo.list(model);
        resume().refusedWith("No checkpoint in " + model + " is whole");
        assertThat(FileIo.list(model)).isEqualTo(files);
    }

    @Test
    void aValueThatIsNotFiniteSparesTheLastCheckpoint() {
        train(model, "train.checkpoint-every=1", "model.optimizer=sgd", "model.learning-rate=1e30")
                .refusedWith("step 2");
        assertThat(inspect().getLong("step")).isEqualTo(1);
    }

    @Test
    void aDiskThatAMergeFillsLeavesTheCheckpointsWhole() throws Exception {
        String[] wide = widen();

        Process process = Sparrow.startWithFilesUpTo(
                16 << 20, command(model, wide), Sparrow.set("train={checkpoint-every = 2, epochs = 20}"));

        Sparrow.finish(process).refusedWith("Cannot save the model in " + model, "File too large");
        assertThat(inspect().getLong("step")).isGreaterThan(10);
        assertThat(FileIo.list(model)).noneMatch(file -> file.toString().endsWith(".draft"));
    }

    @Test
    void aFullDiskLeavesTheLastCheckpointWhole() throws Exception {
        String[] wide = widen();
        stopAfter(1, wide);
        List<Path> files = FileIo.list(model);
        Process process = Sparrow.startWithFilesUpTo(16 << 20, command(model, wide), "--resume");
        Sparrow.finish(process).refusedWith("Cannot save the model in " + model, "File too large");
        assertThat(inspect().getLong("step")).isEqualTo(1);
        assertThat(FileIo.list(model)).isEqualTo(files);
    }

    /** Makes a model of over 16 MiB, and returns its settings. */
    private String[] widen() throws IOException {
        log = Files.write(
                log,
                IntStream.rangeClosed(0, 2000)
                        .mapToObj(row -> row == 0 ? "label,C1,C2" : row % 2 + ",a" + row % 9 + ",b" + row)
                        .toList());
        // The rows have to be wide, but a network that crossed them would take most of the time.
        return new String[] {"tables.default.dim=1024", "model.kind=dlrm"};
    }

    private List<Object> command(Path out, String... settings) {
        return List.of(
                "train",
                log,
                "--label",
                "label",
                "--out",
                out,
                "--json",
                Sparrow.set(StoppedRuns.RECIPE.toArray(String[]::new)),
                Sparrow.set(settings));
    }

    private Sparrow.Outcome train(Path out, String... settings) {
        return Sparrow.run(command(out, settings));
    }

    private Sparrow.Outcome resume(String... settings) {
        return Sparrow.run(command(model, settings), "--resume");
    }

    private JsonObject inspect() {
        return Sparrow.run("inspect", model, "--json").json();
    }

    private void stopAfter(int steps, String... settings) {
        StoppedRuns.stopAfter(steps, StoppedRuns.trainer(log, settings), model);
    }
}
