package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.Scorer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Times the requests of {@link Ranking} over HTTP, one at a time on one connection, from the bytes sent to the last byte read. */
final class Serving {
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: *(\\d+)");

    private record Call(List<Map<String, Long>> instances, Map<String, Long> context) {}

    private record Answer(List<Double> predictions) {}

    private Serving() {}

    /** The server has to have this export, whose scores its first replies are held against. */
    static Ranking.Micros measure(URI server, Path export, Path log) throws IOException {
        List<Ranking.Request> requests = Ranking.requestsOf(log);
        List<byte[]> messages =
                requests.stream().map(request -> messageOf(server, request)).toList();
        try (var socket = new Socket(server.getHost(), server.getPort());
                var scorer = Scorer.open(export)) {
            socket.setTcpNoDelay(true);
            var input = new BufferedInputStream(socket.getInputStream(), 1 << 16);
            OutputStream output = socket.getOutputStream();
            for (int at = 0; at < 3; at++) {
                requireSame(
                        call(messages.get(at), output, input),
                        scorer.score(requests.get(at).user(), requests.get(at).candidates()));
            }
            return Ranking.percentiles(messages, message -> call(message, output, input));
        }
    }

    private static byte[] messageOf(URI server, Ranking.Request request) {
        String body = Json.write(new Call(request.candidates(), request.user()));
        return ("POST /v1/models/model:predict HTTP/1.1\r\nHost: " + server.getAuthority()
                        + "\r\nContent-Type: application/json\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)
                .getBytes(StandardCharsets.US_ASCII);
    }

    /** A client library would add its own threads and time, which are not the server's. */
    private static byte[] call(byte[] message, OutputStream output, InputStream input) {
        try {
            output.write(message);
            var head = new StringBuilder();
            while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
                int next = input.read();
                if (next < 0) {
                    throw new EOFException("The server closed the connection");
                }
                head.append((char) next);
            }
            Matcher length = LENGTH.matcher(head);
            if (head.indexOf("HTTP/1.1 200") != 0 || !length.find()) {
                throw new IOException("The server answered " + head);
            }
            return input.readNBytes(Integer.parseInt(length.group(1)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void requireSame(byte[] reply, double[] expected) {
        List<Double> served = Json.read(new String(reply, StandardCharsets.UTF_8), Answer.class, Path.of("the reply"))
                .predictions();
        if (!IntStream.range(0, expected.length).allMatch(at -> Math.abs(served.get(at) - expected[at]) < 1e-6)) {
            throw new IllegalStateException("The server's scores are not the scorer's");
        }
    }
}
