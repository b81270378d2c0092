package dev.sparrow.data.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.infer.BatchRoom;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every row has its number as an identity id, so a test sees just which were read, and how often. */
class FolderFeedTest {
    private static final String HEADER = "y,n,tags\n";
    private static final Settings SETTINGS = Overrides.NONE
            .withText("data.label", "y")
            .with("data.bad-rows", "skip")
            .with("tables.n.ids", "identity")
            .with("tables.n.rows", "100000")
            .with("data.features.n.kind", "category")
            .with("data.features.tags", "{ kind = category, separator = \"|\" }")
            .with("train.batch-size", "16")
            .with("train.checkpoint-every", "3")
            .with("publish.every", "50ms")
            .settings();

    @TempDir
    Path root;

    private Path folder;
    private ModelSpec model;
    private EventFeed feed;
    private Places places = new Places(List.of());
    private StreamPosition position = StreamPosition.at(List.of());
    private final List<Integer> batchSizes = new ArrayList<>();
    private final List<String> notes = new CopyOnWriteArrayList<>();

    @BeforeEach
    void inferTheModel() throws IOException {
        folder = Files.createDirectory(root.resolve("in"));
        try (var dataset = Dataset.open(
                List.of(Files.writeString(root.resolve("first.csv"), HEADER + rows(0, 50))),
                ReadOptions.forTraining(SETTINGS.data()))) {
            model = Inference.infer(dataset, SETTINGS).model();
        }
    }

    @AfterEach
    void closeTheFeed() {
        feed.close();
    }

    @Test
    void batchesRunOnThroughTheFilesAndOnlyALullCutsOneShort() throws IOException {
        put("b.csv", HEADER + rows(300, 330));
        put("a.csv", HEADER + rows(0, 300));
        put("c.csv.tmp", HEADER + rows(900, 910));
        put("_SUCCESS", "done");
        restart();
        assertThat(read(330)).isEqualTo(numbers(0, 330));
        assertThat(batchSizes.subList(0, 20)).containsOnly(16);
        assertThat(batchSizes.subList(20, batchSizes.size())).containsExactly(10);
        put("0-late.csv", HEADER + rows(330, 333));
        assertThat(read(3)).isEqualTo(numbers(330, 333));
    }

    @Test
    void aRestartAtAnyPositionGivesTheSameBatches() throws IOException {
        put("a.csv", HEADER + rows(0, 100) + "maybe,1,a\n" + rows(100, 290));
        put("b.jsonl", json(290, 400) + "{\"y\": 1, \"n\n" + json(400, 500));
        List<Long> all = new ArrayList<>();
        while (all.size() < 500) {
            restart();
            all.addAll(read(1));
        }
        assertThat(all).isEqualTo(numbers(0, 500));
        assertThat(batchSizes).hasSize(32).endsWith(4);
        assertThat(position.badRecords()).isEqualTo(2);
        assertThat(setAside())
                .hasSize(2)
                .anyMatch(line -> line.contains("a.csv, line 102, column"))
                .anyMatch(line -> line.contains("b.jsonl, line 111"));
    }

    @Test
    void aFileThatGrowsOrIsRenamedIsNotReadTwiceAndOneThatIsReplacedIsReadAnew() throws IOException {
        put("log.csv", HEADER + rows(0, 20));
        restart();
        assertThat(read(20)).isEqualTo(numbers(0, 20));
        put("log.csv", HEADER + rows(0, 30));
        assertThat(read(10)).isEqualTo(numbers(20, 30));

        feed.close();
        Files.delete(folder.resolve("log.csv"));
        put("log.csv.1", HEADER + rows(0, 35));
        put("log.csv", HEADER + rows(35, 40));
        restart();
        assertThat(read(10)).containsExactlyInAnyOrderElementsOf(numbers(30, 40));

        Files.move(
                folder.resolve("log.csv.1"),
                Files.createDirectory(folder.resolve("done")).resolve("old.csv"));
        put("z.csv", HEADER + rows(40, 41));
        assertThat(read(1)).containsExactly(40L);
    }

    @Test
    void aFileThatLeavesAndComesBackIsKnown() throws IOException {
        put("a.csv", HEADER + rows(0, 5));
        restart();
        assertThat(read(5)).hasSize(5);
        Files.move(folder.resolve("a.csv"), root.resolve("away.csv"));
        put("b.csv", HEADER + rows(5, 6));
        assertThat(read(1)).containsExactly(5L);
        Files.move(root.resolve("away.csv"), folder.resolve("a.csv"));
        put("c.csv", HEADER + rows(6, 7));
        assertThat(read(1)).containsExactly(6L);
    }

    @Test
    void aLineThatWasHalfWrittenIsLearntOnceItIsWhole() throws IOException {
        put("a.jsonl", json(0, 3) + "{\"y\": 1, \"n\"");
        restart();
        assertThat(read(3)).isEqualTo(numbers(0, 3));
        put("a.jsonl", json(0, 3) + "{\"y\": 1, \"n\": 3, \"tags\": []}\n" + json(4, 6));
        assertThat(read(3)).isEqualTo(numbers(3, 6));
    }

    @Test
    void aFileThatCannotBeReadIsSetAsideOnceAndLearntWhenItCanBe() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write((HEADER + rows(10, 400)).getBytes(UTF_8));
        }
        put("a.csv.gz", Arrays.copyOf(packed.toByteArray(), packed.size() / 2));
        put("b.csv", "what,else\n1,2\n");
        put("c.csv", HEADER + rows(0, 5));
        restart();
        assertThat(read(5)).isEqualTo(numbers(0, 5));
        put("d.csv", HEADER + rows(5, 10));
        restart();
        assertThat(read(5)).isEqualTo(numbers(5, 10));
        assertThat(position.badFiles()).isEqualTo(2);
        assertThat(setAside()).hasSize(2);
        put("a.csv.gz", packed.toByteArray());
        assertThat(read(390)).isEqualTo(numbers(10, 400));
    }

    @Test
    void longListsEndABatchEarlyWithinTheRoomOfTheDevices() throws IOException {
        String tags = String.join("|", Collections.nCopies(CellText.LONGEST_LIST, "a"));
        put("a.csv", HEADER + rows(0, 7).replace("a|b", tags));
        restart();
        assertThat(read(7)).isEqualTo(numbers(0, 7));
        long room = BatchRoom.streamLoads(model, SETTINGS.train()).get("tags").idsPerBatch();
        assertThat(batchSizes).hasSizeGreaterThan(1).allMatch(size -> (long) size * CellText.LONGEST_LIST <= room);
    }

    @Test
    void anOddRowCostsOnlyItself() throws IOException {
        put(
                "a.csv",
                HEADER + rows(0, 100) + "1,\"7,a\n" + rows(100, 400) + "1,7,\"b\n" + "0,400,\"a|\nb\"\n" + "1,\"7\n"
                        + rows(401, 410));
        put("b.jsonl", json(410, 420) + "{\"y\": 1, \"n\": 7, \"tags\": [{\"id\": 1}]}\n" + json(420, 430));
        put("c.jsonl", "{\"y\": 1, \"n\": 430}\n");
        restart();
        assertThat(read(431)).isEqualTo(numbers(0, 431));
        assertThat(setAside()).hasSize(4).noneMatch(line -> line.contains("\"whole_file\":true"));
    }

    @Test
    void aFileThatGetsShorterOrASecondNameIsNotReadAgain() throws IOException {
        put("a.csv", HEADER + rows(0, 8000));
        restart();
        assertThat(read(8000)).hasSize(8000);
        put("a.csv", HEADER + rows(0, 7999));
        Files.createSymbolicLink(folder.resolve("latest.csv"), Path.of("a.csv"));
        put("z.csv", HEADER + rows(8000, 8001));
        assertThat(read(1)).containsExactly(8000L);
    }

    @Test
    void aLogThatIsNeverStillIsReadUpToItsLastWholeLine() throws Exception {
        Path log = Files.writeString(folder.resolve("log.csv"), HEADER + rows(0, 16) + "1,1");
        restart();
        try (var _ = new Background<>("writer", () -> {
            while (!Thread.currentThread().isInterrupted()) {
                Files.setLastModifiedTime(log, FileTime.from(Instant.now()));
            }
            return true;
        })) {
            assertThat(read(16)).isEqualTo(numbers(0, 16));
        }
        put("log.csv", HEADER + rows(0, 16) + "1,16,a\n");
        assertThat(read(1)).containsExactly(16L);
    }

    @Test
    void aFileThatLeavesHalfReadIsNamed() throws IOException {
        put("a.csv", HEADER + rows(0, 200));
        restart();
        int first = read(1).size();
        feed.close();
        Files.move(folder.resolve("a.csv"), root.resolve("away.csv"));
        put("b.csv", HEADER + rows(200, 201));
        restart();
        assertThat(read(1)).containsExactly(200L);
        assertThat(notes)
                .anyMatch(line -> line.contains("a.csv has left") && line.contains(" " + (200 - first) + " rows"));
        Files.move(root.resolve("away.csv"), folder.resolve("a.csv"));
        restart();
        assertThat(read(200 - first)).isEqualTo(numbers(first, 200));
    }

    private void restart() {
        if (feed != null) {
            feed.close();
        }
        var start = new StreamPosition(
                places.all(),
                position.badRecords(),
                position.badFiles(),
                position.journalBytes(),
                position.setAsideBytes());
        feed = new EventFeed(
                StreamSource.of(folder),
                model,
                SETTINGS,
                Progress.ofStream("0".repeat(16), Optional.empty(), false, 0, start),
                root.resolve("state"),
                Optional.empty(),
                notes::add);
    }

    /** Whole portions, until they have at least so many events. */
    private List<Long> read(int events) {
        List<Long> read = new ArrayList<>();
        while (read.size() < events) {
            Portion portion = feed.next(Duration.ofSeconds(30)).orElseThrow();
            portion.changes().forEach(places::apply);
            position = portion.position();
            for (EncodedRows batch : portion.batches()) {
                batchSizes.add(batch.size());
                IntStream.range(0, batch.size()).forEach(row -> read.add(batch.id(batch.bagStart(row, 0))));
            }
        }
        return read;
    }

    private List<String> setAside() throws IOException {
        return Files.readAllLines(root.resolve("state").resolve(EventFeed.SET_ASIDE)).stream()
                .skip(1)
                .toList();
    }

    private void put(String name, String text) throws IOException {
        put(name, text.getBytes(UTF_8));
    }

    /** As if it had been still for a while. */
    private void put(String name, byte[] bytes) throws IOException {
        Path draft = Files.write(root.resolve("draft"), bytes);
        Files.setLastModifiedTime(draft, FileTime.from(Instant.now().minusSeconds(60)));
        Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private static String rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> n % 2 + "," + n + ",a|b\n")
                .collect(Collectors.joining());
    }

    private static String json(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> "{\"y\": " + n % 2 + ", \"n\": " + n + ", \"tags\": [\"a\"]}\n")
                .collect(Collectors.joining());
    }

    private static List<Long> numbers(int from, int to) {
        return LongStream.range(from, to).boxed().toList();
    }
}
