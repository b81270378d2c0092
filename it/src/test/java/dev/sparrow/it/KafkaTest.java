package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.testing.Clicks;
import dev.sparrow.runtime.testing.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Trains from a real broker. {@code -Dsparrow-test.kills=50} kills the trainer more often. */
class KafkaTest {
    private static final int KILLS = Integer.getInteger("sparrow-test.kills", 4);
    private static final int BURST = 200;

    /** A copy of each event's own id gets a row at its first use, and another only at its second. */
    private static final List<String> COUNTING = Sparrow.set(
            "data.features.once.kind=category",
            "data.features.twice.kind=category",
            "tables.once.ids=exact",
            "tables.twice.ids=exact",
            "tables.twice.min-count=2",
            "publish.every=100ms",
            "device.memory=256M");

    /** The JVMs of the tests do without the optimising compiler. */
    private static final List<String> SMALL =
            Sparrow.set("tables.default.dim=2", "model.bottom=[]", "model.top=[4]", "train.batch-size=32");

    private static Broker broker;
    private static KafkaProducer<String, String> producer;

    @TempDir
    Path folder;

    private final List<String> notes = new CopyOnWriteArrayList<>();
    private long learnt;

    @BeforeAll
    static void startTheBroker(@TempDir Path logs) throws Exception {
        broker = new Broker(logs);
        producer = broker.producer(Map.of());
    }

    @AfterAll
    static void stopTheBroker() {
        producer.close(Duration.ZERO);
        broker.close();
    }

    @Test
    @Timeout(value = 6, unit = TimeUnit.MINUTES)
    void everyEventIsLearntOnceThroughKillsAndARestartOfTheBroker() throws Exception {
        String source = broker.create("killed", 3);
        Path model = folder.resolve("model");
        Path published = folder.resolve("published");
        List<Object> command = List.of("train", source, "--follow", "--label", "clicked", COUNTING, SMALL, "--json");
        var random = new SplittableRandom(1);
        int sent = 0;
        for (int kill = 0; kill < KILLS; kill++) {
            send("killed", sent, sent += BURST);
            try (Watched trainer = Watched.sparrow(List.of(), command, "--out", model, "--publish", published)) {
                trainer.await("Before they were learnt");
                if (kill == KILLS / 2) {
                    broker.close();
                    trainer.await("do not answer");
                    broker.start();
                    trainer.await("can be read now");
                }
                send(producer, "killed", List.of("not json"));
                send("killed", sent, sent += BURST);
                // The kill comes while a checkpoint is being written, or just after a version, with more events under
                // way.
                for (int lines = random.nextInt(3); lines > 0; lines--) {
                    send("killed", sent, sent += 1 + random.nextInt(BURST));
                    trainer.await(random.nextBoolean() ? "^Learnt" : "^Published");
                }
            }
        }
        send("killed", sent, sent += 7);
        JsonObject result;
        try (Watched trainer = Watched.sparrow(List.of(), command, "--out", model, "--publish", published)) {
            trainer.await("^Learnt " + Wording.count(sent) + " events.* Set aside: " + KILLS + " records");
            trainer.signal("TERM");
            result = trainer.finish().json();
        }

        assertThat(result.getInt("examples")).isEqualTo(sent);
        assertThat(Files.readAllLines(model.resolve("sparrow-stream/set-aside.jsonl")))
                .filteredOn(line -> line.contains("not json"))
                .hasSize(KILLS)
                .doesNotHaveDuplicates();
        try (var saved = SavedModel.open(model)) {
            long[] rows = saved.countRows();
            List<String> tables = saved.manifest().model().tableNames();
            assertThat(List.of(rows[tables.indexOf("once")], rows[tables.indexOf("twice")]))
                    .containsExactly((long) sent, 0L);
        }
        assertThat(result.getString("weights_digest"))
                .isEqualTo(Sparrow.run("inspect", published, "--json").digest())
                .isEqualTo(Sparrow.run(command, "--replay", model, "--out", folder.resolve("replayed"))
                        .digest());
    }

    @Test
    void aBacklogGivesTheWeightsOfItsEventsInTheOrderOfTheirTimesOnAnyNodes() throws Exception {
        String source = broker.create("backlog", 4);
        List<String> events = Clicks.events(0, 5000);
        long now = System.currentTimeMillis();
        List<Future<?>> sent = new ArrayList<>();
        // The partitions arrive one after another, and differ in size.
        for (int partition = 3; partition >= 0; partition--) {
            for (int at = 0; at < events.size(); at++) {
                if (at % 7 % 4 == partition) {
                    sent.add(producer.send(new ProducerRecord<>(
                            "backlog", partition, now - events.size() + at, null, events.get(at))));
                }
            }
        }
        for (Future<?> record : sent) {
            record.get();
        }
        Path in = Clicks.put(folder.resolve("in"), "all", events).getParent();

        assertThat(until(5000, source).train(folder.resolve("topic")).weightsDigest())
                .isEqualTo(until(5000, in.toString())
                        .train(folder.resolve("folder"))
                        .weightsDigest());
        List<Object> command = List.of(
                "train",
                source,
                "--follow",
                "--label",
                "clicked",
                "--json",
                "--replay",
                folder.resolve("topic"),
                SMALL,
                Sparrow.set("devices=2", "device.memory=256M"));
        try (Watched onNodes = Watched.sparrow(List.of(), command, "--nodes", 2, "--out", folder.resolve("nodes"))) {
            assertThat(onNodes.finish().digest())
                    .isEqualTo(Sparrow.run(command, "--out", folder.resolve("devices"))
                            .digest());
        }
    }

    @Test
    void abortedRecordsAreNeverLearntAndDroppedOnesAreNamed() throws Exception {
        String source = broker.create("gaps", 1);
        try (var transactional = broker.producer(Map.of("transactional.id", "gaps"))) {
            transactional.initTransactions();
            for (int batch = 0; batch < 4; batch++) {
                transactional.beginTransaction();
                send(transactional, "gaps", Clicks.events(300 * batch, 300 * batch + 300));
                if (batch % 2 == 0) {
                    transactional.commitTransaction();
                } else {
                    transactional.abortTransaction();
                }
            }
        }
        Path model = folder.resolve("model");
        assertThat(until(600, source).train(model).examples()).isEqualTo(600);

        send("gaps", 2000, 2100);
        long end = producer.send(new ProducerRecord<>("gaps", Clicks.event(1)))
                .get()
                .offset();
        try (Admin admin = broker.admin()) {
            admin.deleteRecords(Map.of(new TopicPartition("gaps", 0), RecordsToDelete.beforeOffset(end - 9)))
                    .all()
                    .get();
        }
        assertThat(until(601, source).train(model).examples()).isEqualTo(610);
        assertThat(notes).anyMatch(line -> line.contains("Kafka has dropped the offsets"));
    }

    @Test
    void itWaitsForItsTopicAndReadsANewOneOfTheSameNameFromItsStart() throws Exception {
        Path model = folder.resolve("model");
        var run = CompletableFuture.supplyAsync(
                () -> until(300, broker.source("late")).train(model));
        awaitNote("does not exist");
        broker.create("late", 2);
        send("late", 0, 300);
        assertThat(run.get().examples()).isEqualTo(300);
        // It stops with offsets still to read, which must not be taken from the new topic.
        send("late", 300, 3000);
        long before = until(301, broker.source("late"))
                .set("train.checkpoint-every", "1")
                .train(model)
                .examples();
        assertThat(before).isLessThan(3000);

        try (Admin admin = broker.admin()) {
            admin.deleteTopics(List.of("late")).all().get();
        }
        broker.create("late", 1);
        try (var fresh = broker.producer(Map.of())) {
            send(fresh, "late", Clicks.events(300, 1000));
        }
        assertThat(until(before + 700, broker.source("late")).train(model).examples())
                .isEqualTo(before + 700);
        assertThat(notes).noneMatch(line -> line.contains("dropped"));
        assertThat(notes).anyMatch(line -> line.contains("another topic than before"));
    }

    @Test
    void aRunCanStartAtTheEndOfItsTopic() throws Exception {
        String source = broker.create("latest", 2);
        send("latest", 0, 500);
        var run = CompletableFuture.supplyAsync(
                () -> until(200, source).set("kafka.start", "latest").train(folder.resolve("model")));
        awaitNote("has 0 events so far");
        send("latest", 500, 700);
        assertThat(run.get().examples()).isEqualTo(200);
    }

    @Test
    void theCommandsOfTheManualTakeATopicToLiveScores() throws Exception {
        List<String> page = Files.readAllLines(Sparrow.ROOT.resolve("docs/streams.md"));
        List<List<String>> commands = page.stream()
                .filter(line -> line.startsWith("./sparrow "))
                .map(line -> Stream.of(
                                line.replace("localhost:9092", broker.address()).split(" ", -1))
                        .skip(1)
                        .map(word -> word.matches("model|live|again|incoming")
                                ? folder.resolve(word).toString()
                                : word)
                        .toList())
                .toList();
        broker.create("clicks", 2);
        try (Watched trainer = Watched.sparrow(List.of(), commands.getFirst());
                Watched server = Watched.sparrow(List.of(), commands.get(1), "--port", 0)) {
            send(producer, "clicks", Clicks.events(0, 300));
            String curl = page.stream()
                    .filter(line -> line.startsWith("curl "))
                    .findFirst()
                    .orElseThrow()
                    .replace(
                            "http://127.0.0.1:8080",
                            "--noproxy '*' " + server.process().inputReader().readLine());
            server.await(trainer.await("Published step 3 .* version (\\w+)"));
            JsonObject before = JsonObject.parse(Sparrow.shell(curl));

            send(producer, "clicks", List.of(page.get(page.indexOf("```json") + 1)));
            String version = trainer.await("Published step 4 .* version (\\w+)");
            server.await(version);
            JsonObject after = JsonObject.parse(Sparrow.shell(curl));
            assertThat(after.getString("model_version")).isEqualTo(version);
            assertThat(after.getDoubleList("predictions")).hasSize(1).isNotEqualTo(before.getDoubleList("predictions"));

            trainer.signal("TERM");
            assertThat(trainer.finish().succeeded().out()).contains(version);
            assertThat(Sparrow.run(commands.getLast(), "--json").digest()).isEqualTo(version);
        }
    }

    private void awaitNote(String words) throws InterruptedException {
        synchronized (notes) {
            while (notes.stream().noneMatch(line -> line.contains(words))) {
                notes.wait();
            }
        }
    }

    private Trainer until(long events, String source) {
        learnt = 0;
        return Trainer.following(source)
                .label("clicked")
                .set("publish.every", "1s")
                .set("train.batch-size", "32")
                .stopWhen(() -> learnt >= events)
                .listener(new TrainingListener() {
                    @Override
                    public void note(String line) {
                        synchronized (notes) {
                            notes.add(line);
                            notes.notifyAll();
                        }
                    }

                    @Override
                    public void progress(long examplesDone, long examplesInAll, double loss) {
                        learnt = examplesDone;
                    }
                });
    }

    private static void send(String topic, int from, int to) throws Exception {
        send(
                producer,
                topic,
                IntStream.range(from, to)
                        .mapToObj(number -> Clicks.event(number)
                                .replace("}", Wording.format(", \"once\": \"e%1$d\", \"twice\": \"e%1$d\"}", number)))
                        .toList());
    }

    /** Returns once the broker has them. Their keys spread them over the partitions. */
    private static void send(KafkaProducer<String, String> by, String topic, List<String> events) throws Exception {
        for (Future<?> sent : events.stream()
                .map(event -> by.send(new ProducerRecord<>(topic, event, event)))
                .toList()) {
            sent.get();
        }
    }
}
