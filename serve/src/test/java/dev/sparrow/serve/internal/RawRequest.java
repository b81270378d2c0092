package dev.sparrow.serve.internal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** A request whose every byte, and its timing, a test chooses. */
final class RawRequest implements AutoCloseable {
    private final Socket socket;
    private final BufferedReader replies;

    /** Sends the request line and these headers. */
    RawRequest(String url, String line, String... headers) throws IOException {
        URI server = URI.create(url);
        socket = new Socket(server.getHost(), server.getPort());
        socket.setSoTimeout(60_000);
        replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
        send(line + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n");
    }

    RawRequest send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
        return this;
    }

    /** That of the next reply, whose headers it reads. */
    int status() throws IOException {
        int status = Integer.parseInt(replies.readLine().split(" ", -1)[1]);
        while (!replies.readLine().isEmpty()) {}
        return status;
    }

    /** A body in JSON is one line. */
    String body() throws IOException {
        return replies.readLine();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
