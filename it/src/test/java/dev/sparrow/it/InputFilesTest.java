package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.BadInputException;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that change during a run or that are very many, also on nodes. */
class InputFilesTest {
    private static final String SMALL = "{ bottom = [8], top = [8] }";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"training, 0", "validation, 0", "test, 0", "test, 1"})
    void aRunWhoseFileIsOverwrittenSavesNoModel(String name, int nodes) throws IOException {
        Trainer trainer = Trainer.on(Files.writeString(folder.resolve("training"), csv(1, 2000)))
                .validation(Files.writeString(folder.resolve("validation"), csv(2, 2000)))
                .test(Files.writeString(folder.resolve("test"), csv(3, 2000)))
                .label("y")
                .set("model", SMALL)
                .listener(new TrainingListener() {
                    @Override
                    public void progress(long examples, long total, double loss) {
                        try {
                            Files.writeString(folder.resolve(name), csv(4, 2000), StandardOpenOption.WRITE);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }
                });

        assertThatThrownBy(() -> (nodes > 0 ? trainer.nodes(nodes) : trainer).train(folder.resolve("model")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(folder.resolve(name) + " changed");
        assertThat(new ModelFiles(folder.resolve("model")).finished()).doesNotExist();
    }

    @Test
    void morePartsThanMayBeOpenGiveTheScoresOfOneFile() throws IOException, InterruptedException {
        Path parts = Files.createDirectory(folder.resolve("parts"));
        var whole = new StringBuilder("y,user,x\n");
        for (int part = 1000; part < 1900; part++) {
            String text = csv(part, 3);
            String rows = text.substring(text.indexOf('\n') + 1);
            whole.append(rows);
            try (var file = Files.newOutputStream(parts.resolve("part-" + part));
                    var out = part % 3 == 0 ? new GZIPOutputStream(file) : file) {
                String json = rows.replaceAll("(.),(.+),(.+)", "{\"y\": $1, \"user\": \"$2\", \"x\": $3}");
                out.write((part % 3 == 1 ? json : text).getBytes(StandardCharsets.UTF_8));
            }
        }
        Path model = folder.resolve("model");
        withFewFiles(
                        "train",
                        parts,
                        "--label",
                        "y",
                        "--out",
                        model,
                        "--nodes",
                        1,
                        Sparrow.ONE_EPOCH,
                        Sparrow.set("model=" + SMALL))
                .succeeded();

        assertThat(withFewFiles("predict", model, parts).scores())
                .hasSize(2700)
                .isEqualTo(Sparrow.run("predict", model, Files.writeString(folder.resolve("whole"), whole))
                        .scores());
    }

    private static Sparrow.Outcome withFewFiles(Object... arguments) throws IOException, InterruptedException {
        List<String> command = Sparrow.command(Sparrow.lightJvmOptions(), arguments);
        return Sparrow.finish(
                new ProcessBuilder(Sparrow.words("bash", "-c", "ulimit -n 256 && exec \"$@\"", "bash", command))
                        .start());
    }

    /** Every row has the same length. */
    private static String csv(int seed, int rows) {
        var random = new Random(seed);
        return IntStream.range(0, rows)
                .mapToObj(row -> row % 2 + ",u" + random.nextInt(10, 99) + "," + random.nextInt(1000, 9999) + "\n")
                .collect(Collectors.joining("", "y,user,x\n", ""));
    }
}
