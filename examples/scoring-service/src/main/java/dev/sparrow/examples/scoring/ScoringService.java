package dev.sparrow.examples.scoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sparrow.config.BadInputException;
import dev.sparrow.model.Scorer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;

/** Answers {@code GET /score?COLUMN=VALUE&...} with the probability of a click, to this machine only. */
public final class ScoringService {
    private ScoringService() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 2 || !arguments[1].matches("\\d{1,5}")) {
            System.err.println("Give a file that sparrow export wrote, and a port, or 0 for any.");
            System.exit(2);
        }
        // One scorer serves all threads, for as long as the process lives.
        Scorer scorer = Scorer.open(Path.of(arguments[0]));
        InetAddress loopback = InetAddress.getLoopbackAddress();
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, Integer.parseInt(arguments[1])), 0);
        server.createContext("/score", exchange -> answer(exchange, scorer));
        server.setExecutor(Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors()));
        server.start();
        System.out.println("Scoring at http://" + loopback.getHostAddress() + ":"
                + server.getAddress().getPort() + "/score");
    }

    private static void answer(HttpExchange exchange, Scorer scorer) throws IOException {
        try (exchange) {
            String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
            try {
                send(exchange, HttpURLConnection.HTTP_OK, String.valueOf(scorer.score(rowOf(query))));
            } catch (BadInputException e) {
                send(exchange, HttpURLConnection.HTTP_BAD_REQUEST, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Values stay text, which the scorer reads as training read the log. */
    private static Map<String, String> rowOf(String query) {
        Map<String, String> row = new HashMap<>();
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            row.put(URLDecoder.decode(parts[0], UTF_8), parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        return row;
    }

    private static void send(HttpExchange exchange, int status, String line) throws IOException {
        byte[] body = (line + "\n").getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
