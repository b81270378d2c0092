import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Scores items for a user, and prints them with the best first: {@code java Rank.java URL USER ITEM...}
 *
 * <p>It needs only Java 17, which has no JSON parser. A service would use its own library for the JSON.
 */
public final class Rank {
    private static final Pattern PREDICTIONS = Pattern.compile("\"predictions\":\\[([^]]*)]");

    /** One client for all requests keeps its connections open. */
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Rank() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length < 3) {
            System.err.println("Usage: java Rank.java URL USER ITEM...");
            System.exit(2);
        }
        List<String> items = List.of(arguments).subList(2, arguments.length);
        double[] scores = score(arguments[0], arguments[1], items);
        IntStream.range(0, items.size())
                .boxed()
                .sorted(Comparator.comparingDouble(at -> -scores[at]))
                .forEach(at -> System.out.println(items.get(at) + " " + scores[at]));
    }

    private static double[] score(String url, String user, List<String> items)
            throws IOException, InterruptedException {
        String instances =
                items.stream().map(item -> "{\"item\": " + quote(item) + "}").collect(Collectors.joining(","));
        String body = "{\"context\": {\"user\": " + quote(user) + "}, \"instances\": [" + instances + "]}";
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + "/v1/models/model:predict"))
                .timeout(Duration.ofSeconds(10))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        String token = System.getenv("SPARROW_SERVE_TOKEN");
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<String> reply = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        Matcher predictions = PREDICTIONS.matcher(reply.body());
        if (reply.statusCode() != 200 || !predictions.find()) {
            // After 429 or 503, a service would try again or fall back on another order.
            throw new IOException("Status " + reply.statusCode() + ": " + reply.body());
        }
        return Arrays.stream(predictions.group(1).split(","))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
