package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.typesafe.config.Config;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.SavedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code format-1} holds a model as version 1 wrote it, and what it scored then. It is never made anew. */
class SavedModelTest {
    private static final Path FIXTURE = Sparrow.RESOURCES.resolve("format-1");

    @TempDir
    Path folder;

    @Test
    void aVersionOneModelOpensAndScoresAsItDid() throws IOException {
        Config inspected =
                Sparrow.run("inspect", FIXTURE.resolve("model"), "--json").json();
        assertThat(inspected.getString("weights_digest"))
                .isEqualTo(Files.readString(FIXTURE.resolve("digest.txt")).strip());
        double[] expected = Files.readAllLines(FIXTURE.resolve("scores.csv")).stream()
                .skip(1)
                .mapToDouble(Double::parseDouble)
                .toArray();
        assertThat(Sparrow.run("predict", FIXTURE.resolve("model"), FIXTURE.resolve("rows.csv"))
                        .scores())
                .containsExactly(expected, within(1e-6));
    }

    @Test
    void anyFlippedBitOrCutIsRefusedByName() throws IOException {
        var random = new Random(1);
        for (Path file : copyFixture()) {
            byte[] whole = Files.readAllBytes(file);
            for (int trial = 0; trial < 150; trial++) {
                byte[] damaged = whole.clone();
                damaged[trial < 40 ? trial : random.nextInt(whole.length)] ^= (byte) (1 << random.nextInt(8));
                Files.write(file, trial % 10 == 9 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : damaged);
                Sparrow.run("inspect", folder).refusedWith(file);
            }
            Files.write(file, whole);
        }
        Sparrow.run("inspect", folder).succeeded();
    }

    @Test
    void aDamagedModelIsNeitherScoredNorExported(@TempDir Path elsewhere) throws IOException {
        Path segment = copyFixture().getFirst();
        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length - 10] ^= 1;
        Files.write(segment, bytes);
        Sparrow.run("predict", folder, FIXTURE.resolve("rows.csv")).refusedWith(segment, "damaged");
        Sparrow.run("export", folder, "--format", "safetensors", "--out", elsewhere.resolve("out"))
                .refusedWith(segment, "damaged");
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void aNewerVersionIsRefusedAsSuch() throws IOException {
        Path manifest = copyFixture().getLast();
        Files.writeString(manifest, Files.readString(manifest).replaceFirst("sparrow-model 1", "sparrow-model 2"));
        Sparrow.run("inspect", folder).refusedWith("format version 2", "newer Sparrow");
    }

    @Test
    void aSaveThatFailsHalfWayLeavesTheOldModel() throws IOException {
        copyFixture();
        String digest = Sparrow.run("inspect", folder, "--json").digest();
        try (var saved = SavedModel.open(folder);
                var target = ModelFolder.claim(folder)) {
            Manifest old = saved.manifest();
            Buffer dense = saved.readDense();
            assertThatThrownBy(() -> target.save(old.model(), 1, old.settings(), dense, _ -> {
                        throw new IOException("No space left on device");
                    }))
                    .hasMessageContainingAll(folder.toString(), "No space left on device");
        }
        assertThat(Sparrow.run("inspect", folder, "--json").digest()).isEqualTo(digest);
        assertThat(FileIo.list(folder)).hasSize(3);
    }

    @Test
    void aNewModelReplacesTheOldAndWhatAKilledSaveLeft(@TempDir Path elsewhere) throws IOException {
        Path oldSegment = copyFixture().getFirst();
        Path draft = Files.writeString(folder.resolve("0123456789abcdef.segment.0123456789abcdef.draft"), "half");
        String digest = Sparrow.run(
                        "train", Sparrow.generate(elsewhere, 500), "--label", "label", "--out", folder, "--json")
                .digest();
        assertThat(Sparrow.run("inspect", folder, "--json").digest()).isEqualTo(digest);
        assertThat(FileIo.list(folder)).hasSize(3).doesNotContain(oldSegment, draft);
    }

    /** The segment, then the manifest. */
    private List<Path> copyFixture() throws IOException {
        for (Path file : FileIo.list(FIXTURE.resolve("model"))) {
            Files.copy(file, folder.resolve(file.getFileName()));
        }
        return FileIo.list(folder);
    }
}
