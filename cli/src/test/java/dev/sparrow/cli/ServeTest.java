package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Decimals;
import dev.sparrow.model.ColumnBatch;
import dev.sparrow.model.Scorer;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.runtime.testing.JsonObject;
import dev.sparrow.serve.internal.Access;
import dev.sparrow.serve.internal.ModelServer;
import dev.sparrow.serve.internal.ServerLimits;
import dev.sparrow.serve.internal.ServerOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeTest {
    private static final int ROWS = 75;
    private static final String PREDICT = "/v1/models/model:predict";
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    /** An event with a column of each kind. Some leave their price out. */
    private record Event(
            long user,
            int item,
            String city,
            float price,
            List<Long> seen,
            String tag,
            float weight,
            List<Float> vector,
            long now,
            long born,
            String day) {
        static Event random(Random random) {
            long now = 1_700_000_000L + random.nextInt(1_000_000);
            return new Event(
                    (1L << 60) + random.nextInt(30),
                    random.nextInt(40),
                    List.of("Zürich", "Oslo", "New York").get(random.nextInt(3)),
                    random.nextInt(9) == 0 ? Float.NaN : random.nextInt(10_000) / 100f,
                    random.longs(random.nextInt(5), 0, 40).boxed().toList(),
                    "t" + random.nextInt(30),
                    random.nextInt(1, 9) / 4f,
                    Stream.generate(() -> random.nextInt(-64, 64) / 64f)
                            .limit(8)
                            .toList(),
                    now,
                    now - random.nextInt(100_000),
                    "2024-03-%02dT%02d:00:00Z".formatted(random.nextInt(1, 29), random.nextInt(24)));
        }

        /** The columns that a ranking shares. One clock is among them, and the other is not. */
        String userFields() {
            return "\"user\": %d, \"geo\": {\"city\": \"%s\"}, \"seen\": %s, \"now\": %d, \"day\": \"%s\""
                    .formatted(user, city, seen, now, day);
        }

        String itemFields() {
            return "\"item\": %d, \"tags\": [\"%s:%s\", \"all:1\"], \"vector\": %s, \"born\": %d%s"
                    .formatted(item, tag, weight, vector, born, Float.isNaN(price) ? "" : ", \"price\": " + price);
        }
    }

    @TempDir
    static Path folder;

    private static Path log;
    private static List<Event> events;

    @BeforeAll
    static void writeLog() throws IOException {
        var random = new Random(1);
        events = Stream.generate(() -> Event.random(random)).limit(1500).toList();
        log = Files.write(
                folder.resolve("log.jsonl"),
                events.stream()
                        .map(event -> "{%s, %s, \"clicked\": %s, \"paid\": %d}"
                                .formatted(
                                        event.userFields(),
                                        event.itemFields(),
                                        random.nextInt(60) < event.item() + event.user() % 2 * 20,
                                        1000 * event.item() + random.nextInt(900)))
                        .toList());
    }

    @Test
    void anEnsembleScoresAsInPredictOverHttpAndFromArrays() throws Exception {
        Path export = train("ensemble", "--label", "clicked", Sparrow.set("data.features.paid.kind=ignore"));
        try (var file = ExportFile.open(export)) {
            assertThat(file.model().ensemble()).isPresent();
            assertThat(file.model().schema().columns())
                    .anyMatch(column -> column instanceof Column.Numeric number
                            && number.lead().isPresent())
                    .anyMatch(column -> column instanceof Column.Category list
                            && list.weights().isPresent())
                    .hasAtLeastOneElementOfType(Column.Vector.class)
                    .hasAtLeastOneElementOfType(Column.Time.class);
        }
        assertScoresAsInPredict(export);
    }

    @Test
    void soDoesAttentionWithALabelThatIsANumberBesideOneThatIsNot() throws Exception {
        assertScoresAsInPredict(train(
                "attention",
                "--label",
                "clicked",
                "--label",
                "paid",
                Sparrow.ONE_EPOCH,
                Sparrow.set(
                        "data.features.item.kind=category",
                        "data.features.seen={pooling=attention, query=item, max-length=3}")));
    }

    @Test
    void aBadColumnOfABatchIsNamed() {
        try (var scorer = Scorer.open(Sparrow.RESOURCES.resolve("format-2-exact/8.sparrow"))) {
            Map<String, Object> price = Map.of("price", 1);
            ColumnBatch users = ColumnBatch.builder(2)
                    .column("USER", new double[] {1, 1e17})
                    .build();
            assertThatThrownBy(() -> scorer.score(price, users))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("Row 1, column \"user\"", "floating point");
            assertThatThrownBy(() -> scorer.score(users)).hasMessageContaining("no column \"price\"");
            assertThatThrownBy(() -> scorer.score(
                            price,
                            ColumnBatch.builder(1)
                                    .column("user", new int[1])
                                    .column("price", new int[1])
                                    .build()))
                    .hasMessageContaining("among the shared ones too");
            assertThatThrownBy(() -> ColumnBatch.builder(2).lists("user", new long[2], new int[] {1, 2}))
                    .hasMessageContaining("has 2 values, but the batch's 2 rows need 3");
            assertThat(scorer.score(
                            price,
                            ColumnBatch.builder(2)
                                    .lists("user", new String[] {"steady"}, new int[] {0, 1})
                                    .build()))
                    .isEqualTo(scorer.score(price, List.of(Map.of("user", ""), Map.of("user", "steady"))));
        }
    }

    @Test
    void whatCannotBeServedIsRefusedBeforeAnythingListens(@TempDir Path other) throws IOException {
        Path export = Sparrow.RESOURCES.resolve("format-2/8.sparrow");
        Path token = Files.writeString(other.resolve("token"), "short");
        Sparrow.run("serve", other.resolve("typo.sparrow")).refusedWith("typo.sparrow", "no such file");
        Sparrow.run("serve", export.resolveSibling("model")).refusedWith("training folder", "sparrow export");
        Sparrow.run("serve", other).refusedWith("holds no published model");
        Sparrow.run("serve", log).refusedWith(log + " is not an export");
        // The path would be refused too, so no fault in the check can make this listen.
        Sparrow.run("serve", log, "--host", "0.0.0.0").refusedWith("needs a token");
        Sparrow.run("serve", log, "--token-file", token).refusedWith("must be 16");
        Sparrow.run("serve", log, "--max-body", "much").refusedWith("--max-body", "16M");
        Sparrow.run("serve", log, "--name", "a/b").refusedWith("--name");
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Sparrow.run("serve", export, "--port", taken.getLocalPort()).refusedWith("Cannot listen", "--port");
        }
    }

    @Test
    void twoHundredSwapsUnderLoadFailNoRequestAndSigtermLetsTheLastOneFinish() throws Exception {
        List<Path> versions = IntStream.range(0, 2)
                .mapToObj(seed -> train(
                        "seed" + seed,
                        "--label",
                        "clicked",
                        Sparrow.ONE_EPOCH,
                        Sparrow.set("model.kind=dlrm", "train.seed=" + seed, "data.features.paid.kind=ignore")))
                .toList();
        List<String> rows = Files.readAllLines(log).subList(0, 20);
        String body = "{\"instances\": " + rows + "}";
        Set<String> expected = new HashSet<>();
        for (Path version : versions) {
            try (var scorer = Scorer.open(version)) {
                expected.add("200 {\"predictions\":[" + String.join(",", predict(version, rows))
                        + "],\"model_version\":\"" + scorer.digest() + "\"}\n");
            }
        }
        Path live = Files.copy(versions.getFirst(), folder.resolve("live.sparrow"));
        Process server = Sparrow.start(Sparrow.jvmOptions("-Xmx256m"), "serve", live, "--port", 0, "--poll", "2ms");
        var over = new AtomicBoolean();
        try {
            BlockingQueue<String> said = linesOf(server.errorReader());
            String url = linesOf(server.inputReader()).take();
            assertThat(said.take()).startsWith("Serving version");
            Set<String> replies = ConcurrentHashMap.newKeySet();
            List<CompletableFuture<Void>> callers = IntStream.range(0, 3)
                    .mapToObj(_ -> CompletableFuture.runAsync(
                            () -> {
                                while (!over.get()) {
                                    HttpResponse<String> reply = post(url, body);
                                    replies.add(reply.statusCode() + " " + reply.body());
                                }
                            },
                            Thread.ofPlatform()::start))
                    .toList();
            for (int swap = 1; swap <= 200; swap++) {
                Path next = versions.get(swap % 2);
                if (swap % 3 == 0) {
                    Files.write(live, Files.readAllBytes(next));
                } else {
                    Files.move(Files.copy(next, folder.resolve("next")), live, StandardCopyOption.ATOMIC_MOVE);
                }
                // A file that was caught while it was written may be taken twice.
                String digest = digestOf(next);
                for (String line = ""; !line.contains(digest); ) {
                    line = said.take();
                    assertThat(line).startsWith("Serving version");
                }
            }
            over.set(true);
            callers.forEach(CompletableFuture::join);

            assertThat(replies).isEqualTo(expected);
            assertThat(Files.readAllLines(Path.of("/proc/" + server.pid() + "/maps")))
                    .filteredOn(line -> line.contains("sparrow-export-"))
                    .hasSizeBetween(1, 2);
            assertDrains(server, URI.create(url), body, said);
        } finally {
            over.set(true);
            server.destroyForcibly();
        }
    }

    /** The server asks for the body once the request is in flight. */
    private static void assertDrains(Process server, URI url, String body, BlockingQueue<String> said)
            throws Exception {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        try (var socket = new Socket(url.getHost(), url.getPort())) {
            var reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
            socket.getOutputStream()
                    .write(("POST " + PREDICT
                                    + " HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: "
                                    + bytes.length + "\r\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            assertThat(reply.readLine()).contains("100");
            server.toHandle().destroy();
            while (!said.take().startsWith("Stopping")) {}

            HttpResponse<String> probe = CLIENT.send(
                    HttpRequest.newBuilder(url.resolve("/health/ready")).build(), HttpResponse.BodyHandlers.ofString());
            assertThat(probe.statusCode() + " " + probe.body()).startsWith("503 {\"error\":\"The server is stopping.");
            socket.getOutputStream().write(bytes);
            assertThat(reply.lines())
                    .contains("HTTP/1.1 200 OK")
                    .anyMatch(line -> line.startsWith("{\"predictions\":[0."));
        }
        assertThat(server.waitFor()).isZero();
    }

    private static void assertScoresAsInPredict(Path export) throws Exception {
        List<Event> some = events.subList(0, ROWS);
        String user = some.getFirst().userFields();
        List<String> whole = Files.readAllLines(log).subList(0, ROWS);
        List<String> candidates =
                some.stream().map(event -> "{" + event.itemFields() + "}").toList();
        List<String> ranked = predict(
                export,
                some.stream()
                        .map(event -> "{" + user + ", " + event.itemFields() + "}")
                        .toList());
        var options = new ServerOptions(
                export,
                "model",
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                new Access.Local("127.0.0.1"),
                new ServerLimits(1 << 20, ROWS, 1, 1),
                Duration.ofHours(1),
                true);
        try (var server = ModelServer.start(options, _ -> {});
                var scorer = Scorer.open(export)) {
            String flat = user.replaceFirst("\"geo\": \\{\"city\"(.*?)}", "\"geo.city\"$1");
            assertThat(served(server, "{\"instances\": " + whole + "}")).isEqualTo(predict(export, whole));
            assertThat(served(server, "{\"context\": {" + user + "}, \"instances\": " + candidates + "}"))
                    .isEqualTo(ranked);
            assertThat(served(server, "{\"instances\": " + candidates + ", \"context\": {" + flat + "}}"))
                    .isEqualTo(ranked);

            Event first = some.getFirst();
            Map<String, double[]> typed = scorer.scores(
                    Map.of(
                            "user",
                            first.user(),
                            "geo.city",
                            first.city(),
                            "seen",
                            first.seen(),
                            "now",
                            first.now(),
                            "day",
                            first.day()),
                    itemsOf(some).build());
            assertThat(lines(typed)).isEqualTo(ranked);
            assertThat(lines(scorer.scores(withUsers(itemsOf(some), some).build())))
                    .isEqualTo(predict(export, whole));
        }
    }

    private static ColumnBatch.Builder itemsOf(List<Event> some) {
        int[] pairs = new int[some.size()];
        Arrays.fill(pairs, 2);
        return ColumnBatch.builder(some.size())
                .column("item", some.stream().mapToInt(Event::item).toArray())
                .column("born", some.stream().mapToDouble(Event::born).toArray())
                .column("price", floats(some.stream().map(Event::price)))
                .vectors("vector", floats(some.stream().flatMap(event -> event.vector().stream())), 8)
                .lists(
                        "tags",
                        some.stream()
                                .flatMap(event -> Stream.of(event.tag(), "all"))
                                .toArray(String[]::new),
                        pairs,
                        floats(some.stream().flatMap(event -> Stream.of(event.weight(), 1f))));
    }

    private static ColumnBatch.Builder withUsers(ColumnBatch.Builder batch, List<Event> some) {
        return batch.column("user", some.stream().mapToLong(Event::user).toArray())
                .column("now", some.stream().mapToLong(Event::now).toArray())
                .column("geo.city", some.stream().map(Event::city).toArray(String[]::new))
                .column("day", some.stream().map(Event::day).toArray(String[]::new))
                .lists(
                        "seen",
                        some.stream()
                                .flatMap(event -> event.seen().stream())
                                .mapToLong(id -> id)
                                .toArray(),
                        some.stream().mapToInt(event -> event.seen().size()).toArray());
    }

    private static float[] floats(Stream<Float> values) {
        List<Float> all = values.toList();
        float[] array = new float[all.size()];
        IntStream.range(0, array.length).forEach(at -> array[at] = all.get(at));
        return array;
    }

    /** As {@code predict} prints them. */
    private static List<String> lines(Map<String, double[]> byLabel) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> byLabel.values().stream()
                        .map(scores -> Decimals.ofFloat((float) scores[row]))
                        .collect(Collectors.joining(",")))
                .toList();
    }

    private static List<String> served(ModelServer server, String body) {
        HttpResponse<String> reply = post(server.url(), body);
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return JsonObject.parse(reply.body())
                .node()
                .get("predictions")
                .valueStream()
                .map(row -> row.isObject()
                        ? row.get("clicked").floatValue() + ","
                                + row.get("paid").floatValue()
                        : Decimals.ofFloat(row.floatValue()))
                .toList();
    }

    private static List<String> predict(Path export, List<String> rows) throws IOException {
        return Sparrow.run("predict", export, Files.write(folder.resolve("rows.jsonl"), rows))
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    private static Path train(String name, Object... arguments) {
        Path export = folder.resolve(name + ".sparrow");
        Sparrow.run(
                        "train",
                        log,
                        "--out",
                        folder.resolve(name),
                        Sparrow.set("data.features.vector.kind=vector"),
                        List.of(arguments))
                .succeeded();
        Sparrow.run("export", folder.resolve(name), "--bits", 8, "--out", export)
                .succeeded();
        return export;
    }

    private static String digestOf(Path export) {
        try (var file = ExportFile.open(export)) {
            return file.digest();
        }
    }

    private static HttpResponse<String> post(String url, String body) {
        return CLIENT.sendAsync(
                        HttpRequest.newBuilder(URI.create(url + PREDICT))
                                .POST(HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** On a thread of its own, since a test's timeout cannot interrupt the read of a pipe. It leaves out the JVM's warnings. */
    private static BlockingQueue<String> linesOf(BufferedReader pipe) {
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        var _ = CompletableFuture.runAsync(
                () -> pipe.lines().filter(line -> !line.startsWith("WARNING")).forEach(lines::add),
                Thread.ofPlatform().daemon()::start);
        return lines;
    }
}
