package dev.sparrow.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.Scorer;
import dev.sparrow.model.internal.published.PublishedFolder;
import dev.sparrow.model.internal.published.PublishedManifest;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.testing.Clicks;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowingTest {
    private static final Map<String, Object> ROW = Map.of("user", "u1", "ad", "a2", "price", 10);

    @TempDir
    Path root;

    private Path in;
    private Path published;
    private final List<String> notes = new ArrayList<>();
    private long learnt;

    @BeforeEach
    void makeTheFolders() throws IOException {
        in = Files.createDirectory(root.resolve("in"));
        published = root.resolve("published");
    }

    @Test
    void stopsAndTiersChangeNoWeightAndTheLastVersionIsTheModel() {
        Clicks.put(in, "a", Clicks.events(0, 20_000));
        // It ends with a whole batch, so no lull cuts one.
        Clicks.put(in, "b", Clicks.events(20_000, 25_600));
        Path stopped = root.resolve("stopped");
        assertThat(until(1, following().publish(published)).train(stopped).examples())
                .isLessThan(20_000);
        until(
                        20_001,
                        following()
                                .publish(published)
                                .set("tables.user.storage", "ssd")
                                .set("tables.user.cache-rows", "256"))
                .train(stopped);
        Clicks.put(in, "c", Clicks.events(25_600, 30_050));
        TrainingResult last = until(30_050, following().publish(published).set("prefetch.depth", "0"))
                .train(stopped);
        TrainingResult whole = until(30_050, following()).train(root.resolve("whole"));
        assertThat(whole.auc().orElseThrow()).isGreaterThan(0.75);

        assertThat(last.examples()).isEqualTo(30_050);
        assertThat(last.weightsDigest())
                .isEqualTo(whole.weightsDigest())
                .isEqualTo(PublishedFolder.read(published).orElseThrow().weightsDigest());
        assertThat(notes).filteredOn(line -> line.contains(": a base of")).hasSize(1);
        Path export = root.resolve("whole.sparrow");
        whole.export(export, 8);
        assertThat(scoreOf(published)).isEqualTo(scoreOf(export));
    }

    @Test
    void aReplayLearnsTheVeryBatchesThatTimingCut() {
        Clicks.put(in, "0", Clicks.events(0, 300));
        Trainer live = following().stopWhen(() -> {
            if (learnt > 0 && learnt % 300 == 0 && !Files.exists(in.resolve(learnt + ".jsonl"))) {
                Clicks.put(in, String.valueOf(learnt), Clicks.events((int) learnt, (int) learnt + 300));
            }
            return learnt >= 1200;
        });
        TrainingResult first = live.train(root.resolve("live"));
        assertThat(first.steps()).isEqualTo(12);

        TrainingResult again = following().replay(root.resolve("live")).train(root.resolve("again"));
        assertThat(again.examples()).isEqualTo(1200);
        assertThat(again.weightsDigest()).isEqualTo(first.weightsDigest());

        FileIo.deleteTree(in.resolve("600.jsonl"));
        refused(
                () -> following().replay(root.resolve("live")).train(root.resolve("short")),
                "but its run learnt 1,200");
    }

    @Test
    void eachBatchIsScoredBeforeItIsLearnt() {
        // Each user comes once, with a label of chance. Only a score from after the update could know it.
        var random = new SplittableRandom(1);
        Clicks.put(
                in,
                "a",
                IntStream.range(0, 5000)
                        .mapToObj(n -> "{\"clicked\": " + random.nextInt(2) + ", \"user\": \"u" + n + "\"}")
                        .toList());
        TrainingResult result = until(
                        5000,
                        following().set("data.features.user.kind", "category").set("tables.default.learning-rate", "1"))
                .train(root.resolve("model"));
        assertThat(result.labels().get("clicked").examples()).isEqualTo(5000);
        assertThat(result.auc().orElseThrow()).isBetween(0.46, 0.54);
    }

    @Test
    void itGoesOnFromAnEnsembleWithItsScoresAndLearnsWhatIsNew() {
        Path parent = root.resolve("parent");
        TrainingResult base = Trainer.on(Clicks.put(root.resolve("old"), "a", Clicks.events(0, 3000)))
                .label("clicked")
                .set("model.trees", "20")
                .train(parent);
        assertThat(Manifest.read(new ModelFiles(parent).finished()).model().ensemble())
                .isPresent();
        Path export = root.resolve("parent.sparrow");
        base.export(export, 8);

        until(0, following().from(parent).publish(published)).train(root.resolve("model"));
        assertThat(scoreOf(published)).isCloseTo(scoreOf(export), within(0.03)).isGreaterThan(0.45);

        Clicks.put(
                in,
                "a",
                Clicks.events(3000, 33_000).stream()
                        .map(event -> event.contains("\"a2\"") ? event.replace(": 1,", ": 0,") : event)
                        .toList());
        until(30_000, following().from(parent).publish(published)).train(root.resolve("model"));
        assertThat(scoreOf(published)).isLessThan(0.2);
    }

    @Test
    void aStopLearnsTheShortBatchOfAStreamThatHasCaughtUp() {
        Clicks.put(in, "a", Clicks.events(0, 20_010));
        var looks = new AtomicInteger();
        // The supervisor asks every 50 ms while nothing comes.
        Trainer trainer =
                following().set("publish.every", "1d").stopWhen(() -> learnt >= 19_968 && looks.incrementAndGet() > 60);
        assertThat(trainer.train(root.resolve("model")).examples()).isEqualTo(20_010);
    }

    @Test
    void aChildReadsOnFromWhereItsParentStopped() {
        Clicks.put(in, "a", Clicks.events(0, 500));
        until(500, following()).train(root.resolve("parent"));
        Clicks.put(in, "b", Clicks.events(500, 600));
        assertThat(until(1, following().from(root.resolve("parent")))
                        .train(root.resolve("child"))
                        .examples())
                .isEqualTo(100);
    }

    @Test
    void badRecordsAndStrayFilesAmongTheFirstEventsAreSetAside() throws IOException {
        Clicks.put(in, "0-stray", List.of("{\"about\": \"this folder\"}"));
        List<String> events = new ArrayList<>(Clicks.events(0, 1000));
        events.addAll(
                0,
                List.of(
                        "not json",
                        "{\"clicked\": \"maybe\", \"ad\": \"a1\"}",
                        "{\"clicked\": 1, \"ad\": \"a1\", \"price\": \"dear\"}"));
        Clicks.put(in, "a", events);
        TrainingResult result = until(1000, following()).train(root.resolve("model"));
        JsonObject json = JsonObject.parse(result.toJson());
        assertThat(List.of(json.getInt("examples"), json.getInt("bad_records"), json.getInt("bad_files")))
                .containsExactly(1000, 4, 0);
        assertThat(Files.readString(root.resolve("model/sparrow-stream/set-aside.jsonl")))
                .contains("0-stray.jsonl", "a.jsonl, line 1:", "line 2, column", "dear");
    }

    @Test
    void aWorseVersionIsHeldBackAlsoAfterARestart() {
        Path model = root.resolve("model");
        Clicks.put(in, "a", Clicks.events(0, 10_000));
        String good = until(10_000, following().publish(published)).train(model).weightsDigest();

        Clicks.put(in, "b", Clicks.events(10_000, 10_256));
        until(10_256, following().publish(published).set("model.learning-rate", "3"))
                .train(model);
        long heldBack = PublishedFolder.read(published).orElseThrow().heldBackVersions();
        assertThat(heldBack).isPositive();
        assertThat(notes).anyMatch(line -> line.contains("is held back"));

        following()
                .publish(published)
                .stopWhen(() -> PublishedFolder.read(published).orElseThrow().heldBackVersions() > heldBack)
                .train(model);
        assertThat(PublishedFolder.read(published).orElseThrow().weightsDigest())
                .isEqualTo(good);
    }

    @Test
    void aModelThatLearnsEventsByHeartAndFailsOnNewOnesIsHeldBack() {
        Path model = root.resolve("model");
        List<String> events = IntStream.range(0, 14_000)
                .mapToObj(n -> Clicks.event(n)
                        .replace("}", ", \"visit\": \"v" + n + "\", \"page\": \"p" + n * 7919 % 4001 + "\"}"))
                .toList();
        Clicks.put(in, "a", events.subList(0, 4000));
        String good = until(4000, following().publish(published)).train(model).weightsDigest();
        Clicks.put(in, "b", events.subList(4000, 14_000));
        until(
                        14_000,
                        following()
                                .publish(published)
                                .set("publish.every", "2s")
                                .set("tables.visit.learning-rate", "4")
                                .set("tables.page.learning-rate", "2"))
                .train(model);
        assertThat(notes).anyMatch(line -> line.contains("is held back") && line.contains("before they were learnt"));
        assertThat(PublishedFolder.read(published).orElseThrow().weightsDigest())
                .isEqualTo(good);
    }

    @Test
    void weightsThatAreNotFiniteAreHeldBackAndALowerRateGoesOnWithNoEventLost() {
        Path model = root.resolve("model");
        Clicks.put(in, "a", Clicks.events(0, 1000));
        String good = until(1000, following().publish(published)).train(model).weightsDigest();
        Clicks.put(in, "b", Clicks.events(1000, 3000));
        assertThatThrownBy(() -> following()
                        .publish(published)
                        .set("model.learning-rate", "1e30")
                        .train(model))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("not finite");
        PublishedManifest served = PublishedFolder.read(published).orElseThrow();
        assertThat(served.weightsDigest()).isEqualTo(good);
        assertThat(served.heldBackReason().orElseThrow()).contains("not finite");

        assertThat(until(3000, following().publish(published).set("model.learning-rate", "0.001"))
                        .train(model)
                        .examples())
                .isEqualTo(3000);
    }

    @Test
    void whatCannotWorkIsRefusedAndLosesNothing() {
        Path log = Clicks.put(in, "a", Clicks.events(0, 300));
        Path model = root.resolve("model");
        refused(() -> Trainer.following(log.toString()), "is a file");
        refused(() -> Trainer.following("kafka://me:secret@host:9092/clicks"), "kafka.config");
        refused(() -> Trainer.on(Path.of("kafka://host:9092/clicks")), "--follow");
        refused(() -> following().train(in.resolve("model")), "lies in the followed folder");
        refused(() -> following().publish(model).train(model), "a folder of its own");
        refused(() -> following().test(log).train(model), "--test");
        refused(() -> following().label("clickd").train(model), "Did you mean \"clicked\"");
        refused(() -> following().set("train.decay", "linear").train(model), "train.decay-steps");
        assertThat(model).doesNotExist();

        until(300, following()).train(model);
        refused(() -> following().set("tables.default.dim", "8").train(model), "tables.default.dim is 8, but was auto");
        refused(() -> Trainer.on(log).resume().train(model), "add --follow");
        Trainer.on(log).label("clicked").set("train.epochs", "1").train(root.resolve("batch"));
        refused(() -> following().train(root.resolve("batch")), "--from");
    }

    @Test
    void aStreamOfTheFirstFormatGoesOnAndReplays() throws IOException {
        Path fixture = Path.of("src/test/resources/stream-1");
        try (var files = Files.walk(fixture)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = root.resolve(fixture.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
        TrainingResult again =
                following().label("y").replay(root.resolve("model")).train(root.resolve("again"));
        assertThat(List.of(again.examples(), again.steps())).containsExactly(150L, 2L);

        Clicks.put(in, "c", List.of("{\"y\": 1, \"ad\": \"a1\"}"));
        JsonObject result = JsonObject.parse(
                until(1, following().label("y")).train(root.resolve("model")).toJson());
        assertThat(List.of(result.getInt("examples"), result.getInt("bad_records")))
                .containsExactly(151, 1);
    }

    private static void refused(Runnable call, String words) {
        assertThatThrownBy(call::run)
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("secret");
    }

    private Trainer following() {
        learnt = 0;
        return Trainer.following(in.toString())
                .label("clicked")
                .set("publish.every", "200ms")
                .listener(new TrainingListener() {
                    @Override
                    public void note(String line) {
                        notes.add(line);
                    }

                    @Override
                    public void progress(long examplesDone, long examplesInAll, double loss) {
                        learnt = examplesDone;
                    }
                });
    }

    private Trainer until(long events, Trainer trainer) {
        return trainer.stopWhen(() -> learnt >= events);
    }

    private static double scoreOf(Path model) {
        try (Scorer scorer = Scorer.open(model)) {
            return scorer.score(ROW);
        }
    }
}
