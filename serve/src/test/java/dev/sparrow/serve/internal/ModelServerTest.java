package dev.sparrow.serve.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.Recommendation;
import dev.sparrow.model.Recommender;
import dev.sparrow.model.internal.published.Publisher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelServerTest {
    /** The exports that every release has to open. */
    private static final Path EXPORTS = Path.of(System.getProperty("sparrow-test.root"), "cli/src/test/resources");

    private static final Path EIGHT_BITS = EXPORTS.resolve("format-1/8.sparrow");
    private static final Path TWO_BITS = EXPORTS.resolve("format-1/2.sparrow");
    private static final String PREDICT = "/v1/models/model:predict";
    private static final String ROW = """
            {"user": 10, "item": 7, "seen": ["d"], "size": null, "price": 1.07, "u": 92, "change": 73, "weight": 0.89, "share": 0.9}""";
    private static final String BODY = "{\"instances\": [" + ROW + "]}";
    private static final String TOKEN = "0123456789abcdef0123";
    private static final ServerLimits LIMITS = new ServerLimits(1 << 20, 5, 1, 2);
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final Access LOCAL = new Access.Local("127.0.0.1");
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    @TempDir
    Path folder;

    private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    private ModelServer server;

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void itTellsOfItsModelAndCountsItsReplies() throws Exception {
        start(EIGHT_BITS, LOCAL);
        JsonNode scored = json(post(PREDICT, BODY), 200);
        JsonNode model = json(get("/v1/models/model"), 200);

        assertThat(scored.get("predictions").get(0).doubleValue()).isStrictlyBetween(0.0, 1.0);
        assertThat(model.get("model_version")).isEqualTo(scored.get("model_version"));
        assertThat(model.get("ready").booleanValue()).isTrue();
        assertThat(model.get("columns").toString()).contains("{\"name\":\"seen\",\"kind\":\"list\"}");
        assertThat(json(get("/v1/models"), 200)).hasToString("{\"models\":[\"model\"]}");
        assertThat(json(post(PREDICT, "{\"instances\": []}"), 200).get("predictions"))
                .isEmpty();
        assertThat(get("/metrics").body())
                .contains(
                        "sparrow_serve_request_seconds_count{route=\"predict\",status=\"200\"} 2",
                        "sparrow_serve_version_step " + model.get("step").doubleValue(),
                        "sparrow_serve_ready 1.0");
    }

    @Test
    void everyErrorIsJsonAndABadRowHasItsIndexAndColumn() throws Exception {
        start(EIGHT_BITS, LOCAL);
        JsonNode bad =
                json(post(PREDICT, "{\"instances\": [" + ROW + "," + ROW.replace("1.07", "\"cheap\"") + "]}"), 400);

        assertThat(bad.get("index").intValue()).isEqualTo(1);
        assertThat(bad.get("column").textValue()).isEqualTo("price");
        assertThat(error(post(PREDICT, "{oops"), 400)).contains("line 1, character ");
        assertThat(error(post("/v1/models/model:recommend", "{}"), 400)).contains(PREDICT);
        assertThat(error(post("/v1/models/other:predict", BODY), 404)).contains("/v1/models/model");
        assertThat(error(get(PREDICT), 405)).contains("POST");
        assertThat(error(post(PREDICT, BODY, "Content-Encoding", "gzip"), 415)).contains("Content-Encoding");
        try (var malformed =
                new RawRequest(server.url(), "POST " + PREDICT, "Host: localhost", "Content-Length: many")) {
            assertThat(malformed.status()).isEqualTo(400);
            assertThat(malformed.body()).startsWith("{\"error\":");
        }
    }

    @Test
    void tooMuchGets413BeforeItIsSentOrAfter() throws Exception {
        start(EIGHT_BITS, LOCAL);
        String huge = " ".repeat(16 << 20);

        assertThat(error(post(PREDICT, "{\"instances\": [" + (ROW + ",").repeat(5) + ROW + "]}"), 413))
                .contains("--max-rows");
        try (var announced = upload(huge.length());
                var asking = upload(huge.length(), "Expect: 100-continue");
                var sent = upload(huge.length()).send(huge);
                var chunked = new RawRequest(
                                server.url(), "POST " + PREDICT, "Host: localhost", "Transfer-Encoding: chunked")
                        .send(Integer.toHexString(huge.length()) + "\r\n" + huge + "\r\n0\r\n\r\n")) {
            for (RawRequest request : List.of(announced, asking, sent, chunked)) {
                assertThat(request.status()).isEqualTo(413);
                assertThat(request.body()).contains("--max-body");
            }
        }
        json(post(PREDICT, BODY), 200);
    }

    @Test
    void overloadGets429WhileThoseWhoWaitAreAnsweredLater() throws Exception {
        start(EIGHT_BITS, LOCAL);
        try (var callers = Executors.newCachedThreadPool()) {
            var replies = new ExecutorCompletionService<HttpResponse<String>>(callers);
            // The test takes the only scoring thread's place.
            server.queue().run(() -> {
                IntStream.range(0, 10).forEach(_ -> replies.submit(() -> post(PREDICT, BODY)));
                assertThatCode(() -> {
                            for (int refused = 0; refused < 10 - LIMITS.waiting(); refused++) {
                                HttpResponse<String> reply = replies.take().get();
                                assertThat(error(reply, 429)).contains("Try again");
                                assertThat(reply.headers().firstValue("Retry-After"))
                                        .contains("1");
                            }
                            json(get("/health/ready"), 200);
                        })
                        .doesNotThrowAnyException();
                return true;
            });
            for (int waited = 0; waited < LIMITS.waiting(); waited++) {
                json(replies.take().get(), 200);
            }
        }
    }

    @Test
    void aBodyIsNotMixedWithTheLongerOneWhoseArrayItGets() throws Exception {
        start(EIGHT_BITS, LOCAL);
        String padded = " ".repeat(40_000) + BODY;

        assertThat(json(post(PREDICT, padded), 200)).isEqualTo(json(post(PREDICT, BODY), 200));
        assertThat(error(post(PREDICT, padded.substring(0, padded.length() - 2)), 400))
                .contains("ends in the middle");
    }

    @Test
    void clientsThatStallHoldNoThread() throws Exception {
        start(EIGHT_BITS, LOCAL);
        List<RawRequest> stalled = new ArrayList<>();
        for (int count = 0; count < 100; count++) {
            stalled.add(upload(BODY.length(), "Expect: 100-continue"));
            assertThat(stalled.getLast().status()).isEqualTo(100);
            stalled.getLast().send(BODY.substring(0, 5));
        }

        json(post(PREDICT, BODY), 200);
        assertThat(stalled.getFirst().send(BODY.substring(5)).status()).isEqualTo(200);
        for (RawRequest request : stalled) {
            request.close();
        }
    }

    @Test
    void aTokenGuardsAllButTheProbes() throws Exception {
        start(EIGHT_BITS, Access.Token.read(Files.writeString(folder.resolve("token"), TOKEN + "\n")));

        json(post(PREDICT, BODY, "Authorization", "Bearer " + TOKEN), 200);
        json(post(PREDICT, BODY, "Authorization", "Bearer " + TOKEN.toUpperCase(Locale.ROOT)), 401);
        json(post(PREDICT, BODY, "Authorization", "Bearer " + TOKEN.substring(1)), 401);
        for (Route route : Route.values()) {
            assertThat(call(route).statusCode()).as(route.name()).isEqualTo(route.isProbe() ? 200 : 401);
        }
        assertThatThrownBy(() -> new Access.Token("", "X")).hasMessageContaining("The token in X must be 16");
    }

    @Test
    void withNoTokenItTakesNoOtherAddressNoOtherHostNameAndNoWebPage() throws Exception {
        assertThatThrownBy(() -> options(EIGHT_BITS, new InetSocketAddress("0.0.0.0", 0), LOCAL))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("needs a token", "--no-token");
        start(EIGHT_BITS, LOCAL);

        json(post(PREDICT, BODY, "Origin", "https://shop.example"), 403);
        for (var host : Map.of("shop.example", 403, "127.0.0.1.shop.example", 403, "localhost:1", 200, "[::1]:1", 200)
                .entrySet()) {
            try (var request = new RawRequest(server.url(), "GET /v1/models", "Host: " + host.getKey())) {
                assertThat(request.status()).as(host.getKey()).isEqualTo(host.getValue());
            }
        }
    }

    @Test
    void anExportThatIsOverwrittenInPlaceScoresOnUntilAGoodOneIsWhole() throws Exception {
        Path live = Files.write(folder.resolve("live.sparrow"), Files.readAllBytes(EIGHT_BITS));
        start(live, LOCAL);
        JsonNode before = json(post(PREDICT, BODY), 200);
        byte[] next = Files.readAllBytes(TWO_BITS);
        log.clear();

        Files.write(live, Arrays.copyOf(next, 100));
        assertThat(json(post(PREDICT, BODY), 200)).isEqualTo(before);
        assertThat(log.take())
                .contains(
                        live + " is damaged",
                        "Still serving version " + before.get("model_version").textValue());
        Files.write(live, Files.readAllBytes(EXPORTS.resolve("format-2-events/indexed.sparrow")));
        assertThat(log.take()).contains("recommends items, but the first version predicts", "restart");
        assertThat(json(post(PREDICT, BODY), 200)).isEqualTo(before);

        Files.write(live, next);
        assertThat(log.take()).startsWith("Serving version");
        assertThat(json(post(PREDICT, BODY), 200)).isNotEqualTo(before);
        assertThat(get("/metrics").body()).contains("versions_refused_total 2.0", "versions_taken_total 2.0");
    }

    @Test
    void anEmptyFolderIsAliveButNotReadyUntilItsFirstVersion() throws Exception {
        start(folder, LOCAL);
        json(get("/health/live"), 200);
        json(get("/health/ready"), 503);
        assertThat(json(get("/v1/models/model"), 503).get("ready").booleanValue())
                .isFalse();
        assertThat(error(post(PREDICT, BODY), 503)).contains("no version yet");
        assertThat(log.take()).contains("no version yet");

        try (var publisher = new Publisher(folder, 8, _ -> {})) {
            publisher.holdBack(1, "its loss is not finite");
            publisher.publish(EXPORTS.resolve("format-1/model/sparrow.manifest"), List.of());
            String digest = publisher.current().orElseThrow().weightsDigest();
            assertThat(log.take()).contains(digest);
            assertThat(json(post(PREDICT, BODY), 200).get("model_version").textValue())
                    .isEqualTo(digest);
        }
        json(get("/health/ready"), 200);
        assertThat(get("/metrics").body())
                .contains("versions_held_back 1.0")
                .containsPattern("version_age_seconds \\d");
    }

    @Test
    void itRecommendsWhatARecommenderDoes() throws Exception {
        Path export = EXPORTS.resolve("format-2-events/indexed.sparrow");
        start(export, LOCAL);
        String user =
                Files.readAllLines(export.resolveSibling("top.csv")).get(1).split(",", -1)[0];
        try (var recommender = Recommender.open(export)) {
            List<String> top = recommender.forUser(user).top(3).stream()
                    .map(Recommendation::item)
                    .toList();
            String first = '"' + top.get(0) + '"';
            String all = Json.write(top);
            for (var asked : Map.of(
                            "{'user': '" + user + "'}",
                            recommender.forUser(user).top(10),
                            "{'user': 'stranger', 'top': 2}",
                            recommender.forUser("stranger").top(2),
                            "{'items': " + all + ", 'keep_seen': true}",
                            recommender.forItems(top).keepSeen().top(10),
                            "{'similar_to': " + first + "}",
                            recommender.similarTo(top.get(0)).top(10),
                            "{'user': '" + user + "', 'only': " + all + ", 'exclude': [" + first + ", 'none such']}",
                            recommender
                                    .forUser(user)
                                    .where(top.subList(1, 3)::contains)
                                    .top(10))
                    .entrySet()) {
                assertThat(json(recommend(asked.getKey()), 200)
                                .get("recommendations")
                                .valueStream()
                                .map(item -> new Recommendation(
                                        item.get("item").textValue(),
                                        item.get("score").isNull()
                                                ? OptionalDouble.empty()
                                                : OptionalDouble.of(
                                                        item.get("score").floatValue()))))
                        .as(asked.getKey())
                        .isNotEmpty()
                        .isEqualTo(asked.getValue());
            }
        }
        assertThat(error(recommend("{'user': 1, 'items': []}"), 400)).contains("just one of");
        assertThat(error(recommend("{'user': 1, 'top': 0}"), 400)).contains("from 1 to 10,000");
        assertThat(error(recommend("{'user': 1, 'keep-seen': true}"), 400)).contains("Did you mean \"keep_seen\"");
        assertThat(error(recommend("{'similar_to': 'none such'}"), 400)).contains("has no item");
        assertThat(error(recommend("{'items': [1, 2, 3, 4, 5, 6]}"), 413)).contains("more than 5 ids");
    }

    @Test
    void theDescriptionHasJustTheRoutesAndTheFieldsOfTheirReplies() throws Exception {
        start(EIGHT_BITS, LOCAL);
        JsonNode api = json(get("/openapi.json"), 200);

        assertThat(api.get("paths")
                        .propertyStream()
                        .flatMap(path -> path.getValue()
                                .propertyStream()
                                .filter(method -> !method.getKey().equals("parameters"))
                                .map(method -> method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey() + " "
                                        + method.getValue().has("security"))))
                .containsExactlyInAnyOrderElementsOf(Stream.of(Route.values())
                        .map(route -> route.method() + " " + route.template() + " " + route.isProbe())
                        .toList());
        assertThat(api.findValuesAsText("$ref"))
                .noneMatch(reference -> api.at(reference.substring(1)).isMissingNode());
        for (Route route : List.of(Route.PREDICT, Route.MODEL, Route.MODELS, Route.READY, Route.LIVE, Route.ROOT)) {
            String schema = api.get("paths")
                    .get(route.template())
                    .findValue("200")
                    .findValue("$ref")
                    .textValue();
            assertThat(json(call(route), 200).propertyStream().map(Map.Entry::getKey))
                    .isEqualTo(api.at(schema.substring(1))
                            .get("properties")
                            .propertyStream()
                            .map(Map.Entry::getKey)
                            .toList());
        }
    }

    private static ServerOptions options(Path path, InetSocketAddress address, Access access) {
        return new ServerOptions(path, "model", address, access, LIMITS, Duration.ofMillis(10), true);
    }

    private void start(Path path, Access access) {
        server = ModelServer.start(options(path, LOOPBACK, access), log::add);
    }

    private RawRequest upload(int length, String... headers) throws IOException {
        return new RawRequest(
                server.url(),
                "POST " + PREDICT,
                Stream.concat(Stream.of("Host: localhost", "Content-Length: " + length), Stream.of(headers))
                        .toArray(String[]::new));
    }

    private HttpResponse<String> call(Route route) throws Exception {
        return route.takes("GET") ? get(route.pathFor("model")) : post(route.pathFor("model"), BODY);
    }

    private HttpResponse<String> recommend(String body) throws Exception {
        return post("/v1/models/model:recommend", body.replace('\'', '"'));
    }

    private HttpResponse<String> get(String path) throws Exception {
        return CLIENT.send(
                HttpRequest.newBuilder(URI.create(server.url() + path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private HttpResponse<String> post(String path, String body, String... header) throws Exception {
        var request =
                HttpRequest.newBuilder(URI.create(server.url() + path)).POST(HttpRequest.BodyPublishers.ofString(body));
        return CLIENT.send(
                (header.length == 0 ? request : request.headers(header)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode json(HttpResponse<String> reply, int status) throws IOException {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(reply.headers().firstValue("Content-Type")).contains("application/json");
        return new ObjectMapper().readTree(reply.body());
    }

    private static String error(HttpResponse<String> reply, int status) throws IOException {
        return json(reply, status).get("error").textValue();
    }
}
