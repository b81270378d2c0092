package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.TableReader;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.runtime.EmbeddingRuntime;
import dev.sparrow.runtime.SparseBatch;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each {@code format-N} holds a model, a checkpoint and exports as that version wrote them, and what they scored then. They are never made anew. */
class SavedModelTest {
    private static final Path FIXTURE = Sparrow.RESOURCES.resolve("format-1");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "1, model",
        "1, checkpoint",
        "1, 32.sparrow",
        "1, 16.sparrow",
        "1, 8.sparrow",
        "1, 4.sparrow",
        "1, 2.sparrow",
        "2, model",
        "2, checkpoint",
        "2, 8.sparrow",
        "2-lists, model",
        "2-lists, 8.sparrow",
        "2-half, model",
        "2-half, 16.sparrow",
        "2-ensemble, model",
        "2-exact, model",
        "2-exact, 8.sparrow"
    })
    void whatAVersionWroteOpensAndScoresAsItDid(String version, String name) throws IOException {
        Path fixture = Sparrow.RESOURCES.resolve("format-" + version);
        JsonObject expected = new JsonObject(JsonObject.parse(Files.readString(fixture.resolve("expected.json")))
                .node()
                .required(name));
        assertThat(Sparrow.run("inspect", fixture.resolve(name), "--json").digest())
                .isEqualTo(expected.getString("weights_digest"));
        assertThat(Sparrow.run("predict", fixture.resolve(name), fixture.resolve("rows.csv"))
                        .scores())
                .containsExactly(
                        expected.getDoubleList("scores").stream()
                                .mapToDouble(Double::doubleValue)
                                .toArray(),
                        within(1e-6));
    }

    /** Its network has every kind of operator, a history, and a label with each loss. */
    @ParameterizedTest
    @ValueSource(strings = {"model", "8.sparrow"})
    void aSavedNetworkScoresEveryLabelAsItDid(String name) throws IOException {
        Path fixture = Sparrow.RESOURCES.resolve("format-2-networks");
        String expected = Files.readString(fixture.resolve(name + ".csv"));
        String actual = Sparrow.run("predict", fixture.resolve(name), fixture.resolve("rows.csv"))
                .succeeded()
                .out();
        Function<String, double[]> scores = csv -> csv.lines()
                .skip(1)
                .flatMap(line -> Stream.of(line.split(",", -1)))
                .mapToDouble(Double::parseDouble)
                .toArray();
        assertThat(actual.lines().findFirst()).isEqualTo(expected.lines().findFirst());
        assertThat(scores.apply(actual)).containsExactly(scores.apply(expected), within(1e-6));
    }

    @Test
    void theTablesOfAVersionOneRuntimeAreRestoredAndRead() throws IOException {
        copy("tables");
        try (EmbeddingRuntime runtime = EmbeddingRuntime.builder()
                        .table("t", 10, 2)
                        .sum("f", "t")
                        .set("tables.t", "{ ids = identity, optimizer = sgd, init-range = 0 }")
                        .folder(folder)
                        .open();
                var reader = TableReader.open(FIXTURE.resolve("tables.sparrow"))) {
            assertThat(runtime.restore(1).callerState()).containsExactly(4, 2);
            assertThat(runtime.forward(SparseBatch.builder(3)
                            .ids("f", new long[] {7, 0, 3})
                            .build()))
                    .containsExactly(3, 4, 0, 0, 1, 2)
                    .isEqualTo(reader.lookup("t", 7, 0, 3));
        }
    }

    @Test
    void aVersionOneCheckpointTrainsOnToTheModelThatItBecameThen() throws IOException {
        copy("checkpoint");
        Sparrow.run("train", FIXTURE.resolve("log.csv"), "--out", folder, "--resume")
                .succeeded();
        assertThat(Sparrow.run("predict", folder, FIXTURE.resolve("rows.csv")).scores())
                .containsExactly(
                        Sparrow.run("predict", FIXTURE.resolve("model"), FIXTURE.resolve("rows.csv"))
                                .scores(),
                        within(1e-4));
    }

    /** That version ended a block with each part, and knew Parquet by the checksum of a copy. */
    @Test
    void aVersionOneCheckpointOnParquetPartsTrainsOnInItsOwnOrder(@TempDir Path parts) throws IOException {
        copy("checkpoint-on-parquet");
        for (int part = 0; part < 3; part++) {
            Files.copy(
                    Sparrow.ROOT.resolve("data/src/test/resources/formats/snappy.parquet"), parts.resolve("" + part));
        }
        Sparrow.run("train", parts, "--out", folder, "--resume").succeeded();

        assertThat(Sparrow.run("eval", folder, parts, "--json").json().getDouble("log_loss"))
                .isCloseTo(0.7075616, within(1e-6));
    }

    @Test
    void aVersionOneModelIsAParentLikeAnyOther() {
        Path parent = FIXTURE.resolve("model");
        Sparrow.run(
                        "train",
                        FIXTURE.resolve("log.csv"),
                        "--from",
                        parent,
                        "--out",
                        folder,
                        Sparrow.set("train.epochs=0"))
                .succeeded();
        assertThat(Sparrow.run("predict", folder, FIXTURE.resolve("rows.csv")).scores())
                .containsExactly(Sparrow.run("predict", parent, FIXTURE.resolve("rows.csv"))
                        .scores());
        assertThat(Sparrow.run("train", FIXTURE.resolve("log.csv"), "--from", parent, "--out", folder, "--json")
                        .json()
                        .getLong("steps"))
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"model", "checkpoint", "8.sparrow"})
    void anyFlippedBitOrCutIsRefusedByName(String name) throws IOException {
        var random = new Random(1);
        List<Path> files = copy(name);
        Path model = name.endsWith(".sparrow") ? files.getFirst() : folder;
        for (Path file : files) {
            byte[] whole = Files.readAllBytes(file);
            for (int trial = 0; trial < 60; trial++) {
                byte[] damaged = whole.clone();
                // The first bytes hold the version and the sizes of the first block.
                damaged[(trial < 30 ? trial : random.nextInt(whole.length)) % whole.length] ^=
                        (byte) (1 << random.nextInt(8));
                Files.write(file, trial % 10 == 9 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : damaged);
                Sparrow.run("inspect", model).refusedWith(file);
            }
            Files.write(file, whole);
        }
        Sparrow.run("inspect", model).succeeded();
    }

    @Test
    void aManifestWithAWrongValueUnderARightChecksumIsReadOrRefused() throws IOException {
        Path manifest = copy("model").getLast();
        String json = Files.readString(manifest).split("\n", 2)[1];
        List<MatchResult> values = Pattern.compile("(?<=:)(\"[^\"]*\"|[-\\d.E]+)")
                .matcher(json)
                .results()
                .filter(value -> value.start() < json.indexOf("\"settings\":"))
                .toList();
        List<String> wrong = List.of("0", "-1", "3", "1e300", "4000000000", "null", "\"\"", "\"user\"", "[]", "{}");
        var random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 200; trial++) {
            MatchResult value = values.get(random.nextInt(values.size()));
            String changed = json.substring(0, value.start()) + wrong.get(random.nextInt(wrong.size()));
            String text = changed + json.substring(value.end());
            var crc = new CRC32C();
            crc.update(text.getBytes(StandardCharsets.UTF_8));
            Files.writeString(
                    manifest, "sparrow-model 1 " + HexFormat.of().toHexDigits((int) crc.getValue()) + "\n" + text);
            Sparrow.Outcome outcome = Sparrow.run("inspect", folder);
            assertThat(outcome.status())
                    .as(changed.substring(Math.max(0, changed.length() - 60)) + outcome.err())
                    .isIn(0, 2);
            refused += outcome.status() / 2;
        }
        assertThat(refused).isGreaterThan(100);
    }

    @Test
    void aDirectoryThatLeadsBeyondItsEntriesIsRefusedUnderARightChecksum() throws IOException {
        Path file = copy("8.sparrow").getFirst();
        byte[] whole = Files.readAllBytes(file);
        JsonObject table = Sparrow.run("inspect", file, "--json")
                .json()
                .getObjects("tables")
                .getLast();
        long rows = table.getLong("rows");
        long entries = table.getLong("written_rows");
        int shift = Long.SIZE - Long.numberOfLeadingZeros(rows / entries / 16);
        int slots = (int) Math.ceilDiv(rows, 32L << shift);
        ByteBuffer bytes = ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN);
        int trailer = whole.length - 2 * Integer.BYTES;
        int lastSlot = trailer - bytes.getInt(trailer) - Long.BYTES;

        for (int fromEnd : new int[] {0, 1, slots / 2, slots}) {
            int at = lastSlot - fromEnd * Long.BYTES;
            long sound = bytes.getLong(at);
            // A first entry beyond the last, one that is negative as an int, and a span with no entry left for it.
            for (long slot : new long[] {entries + 1, 0xffffffffL, (1L << Integer.SIZE) | entries}) {
                Sparrow.run("inspect", Files.write(file, signed(bytes.putLong(at, slot))))
                        .refusedWith(file, "do not have the sizes");
            }
            bytes.putLong(at, sound);
        }
        Sparrow.run("inspect", Files.write(file, signed(bytes))).succeeded();
    }

    @Test
    void aDenseWeightThatIsNotFiniteIsRefusedUnderARightChecksum() throws IOException {
        Path file = copy("8.sparrow").getFirst();
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        int firstWeight = 16;

        for (float weight : new float[] {Float.NaN, Float.NEGATIVE_INFINITY}) {
            Sparrow.run("inspect", Files.write(file, signed(bytes.putFloat(firstWeight, weight))))
                    .refusedWith(file, "not a finite number");
        }
        Sparrow.run("inspect", Files.write(file, signed(bytes.putFloat(firstWeight, 1))))
                .succeeded();
    }

    private static byte[] signed(ByteBuffer export) {
        int end = export.capacity() - Integer.BYTES;
        var crc = new CRC32C();
        crc.update(export.slice(0, end));
        byte[] bytes = new byte[export.capacity()];
        export.putInt(end, (int) crc.getValue()).get(0, bytes);
        return bytes;
    }

    @Test
    void aDamagedModelIsNeitherScoredNorExported(@TempDir Path elsewhere) throws IOException {
        copy("model");
        Path segment = folder.resolve(Manifest.read(new ModelFiles(folder).finished())
                .rows()
                .getLast()
                .file());
        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length - 10] ^= 1;
        Files.write(segment, bytes);
        Sparrow.run("predict", folder, FIXTURE.resolve("rows.csv")).refusedWith(segment, "damaged");
        for (String format : List.of("sparrow", "safetensors")) {
            Sparrow.run("export", folder, "--format", format, "--out", elsewhere.resolve("out"))
                    .refusedWith(segment, "damaged");
        }
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void aNewerVersionIsRefusedAsSuch() throws IOException {
        Path manifest = copy("model").getLast();
        Files.writeString(manifest, Files.readString(manifest).replaceFirst("sparrow-model 1", "sparrow-model 3"));
        Sparrow.run("inspect", folder).refusedWith(manifest, "format version 3", "newer Sparrow");
        byte[] export = Files.readAllBytes(FIXTURE.resolve("8.sparrow"));
        export[8] = 3;
        Sparrow.run("inspect", Files.write(folder.resolve("newer"), export)).refusedWith("newer has format version 3");
    }

    @Test
    void aSaveThatFailsHalfWayLeavesTheOldModel() throws IOException {
        List<Path> files = copy("model");
        try (var target = ModelFolder.claim(folder)) {
            target.write("0123456789abcdef", 1, _ -> {});
            assertThatThrownBy(() -> target.write("0123456789abcdef", 1, _ -> {
                        throw new IOException("No space left on device");
                    }))
                    .hasMessageContainingAll(folder.toString(), "No space left on device");
        }
        Sparrow.run("inspect", folder).succeeded();
        assertThat(FileIo.list(folder)).containsAll(files).hasSize(files.size() + 1);
    }

    @Test
    void aModelThatDoesNotReadBackIsNotPublished() throws IOException {
        List<Path> files = copy("checkpoint");
        Path file = new ModelFiles(folder).checkpoints().getFirst();
        Manifest checkpoint = Manifest.read(file);
        RunFigures figures = Manifest.read(FIXTURE.resolve("model/sparrow.manifest"))
                .measured()
                .orElseThrow();
        try (var target = ModelFolder.claim(folder);
                var saves = new Checkpoints(target)) {
            saves.goOnFrom(file);
            Segment written = target.write(checkpoint.progress().run(), 7, _ -> {});
            Files.write(folder.resolve(written.file()), new byte[(int) written.bytes()]);
            var changes = new Manifest(
                    checkpoint.model(),
                    7,
                    checkpoint.dense(),
                    List.of(written),
                    checkpoint.progress(),
                    checkpoint.settings(),
                    Optional.empty());
            assertThatThrownBy(() -> saves.finish(changes, figures))
                    .hasMessageContaining(written.file() + " is damaged");
        }
        assertThat(FileIo.list(folder)).containsAll(files).doesNotContain(folder.resolve("sparrow.manifest"));
    }

    @Test
    void aNewModelReplacesTheOldAndWhatAKilledSaveLeft(@TempDir Path elsewhere) throws IOException {
        Path oldSegment = copy("model").getFirst();
        Path draft = Files.writeString(
                folder.resolve("0123456789abcdef-0123456789abcdef.segment.0123456789abcdef.draft"), "half");
        String digest = Sparrow.run(
                        "train", Sparrow.generate(elsewhere, 500), "--label", "label", "--out", folder, "--json")
                .digest();
        assertThat(Sparrow.run("inspect", folder, "--json").digest()).isEqualTo(digest);
        int segments = Manifest.read(new ModelFiles(folder).finished()).rows().size();
        assertThat(FileIo.list(folder)).hasSize(7 + segments).doesNotContain(oldSegment, draft);
    }

    /** The segments, then the manifest; or the one file of an export. */
    private List<Path> copy(String name) throws IOException {
        Path source = FIXTURE.resolve(name);
        for (Path file : Files.isDirectory(source) ? FileIo.list(source) : List.of(source)) {
            Files.copy(file, folder.resolve(file.getFileName()));
        }
        return FileIo.list(folder);
    }
}
