package dev.sparrow.serve.internal;

import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.OptionalInt;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A whole answer. */
record Reply(int status, String contentType, ByteBuffer body) {
    static final String JSON = "application/json";

    private record Fault(String error) {}

    /** The index is empty for a fault in the context, and the column for one of the whole row. */
    private record RowFault(String error, OptionalInt index, Optional<String> column) {}

    static Reply json(int status, Record value) {
        return text(status, JSON, Json.write(value) + "\n");
    }

    static Reply text(int status, String contentType, String text) {
        return new Reply(status, contentType, ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
    }

    static Reply error(int status, String message) {
        return json(status, new Fault(message));
    }

    static Reply badRow(UnscorableRowException fault) {
        return json(
                HttpStatus.BAD_REQUEST_400,
                new RowFault(
                        String.valueOf(fault.getMessage()),
                        fault.row() == UnscorableRowException.SHARED
                                ? OptionalInt.empty()
                                : OptionalInt.of(fault.row()),
                        Optional.of(fault.column()).filter(name -> !name.isEmpty())));
    }

    void send(Response response, Callback sent) {
        response.setStatus(status);
        HttpFields.Mutable headers = response.getHeaders();
        headers.put(HttpHeader.CONTENT_TYPE, contentType);
        if (status == HttpStatus.TOO_MANY_REQUESTS_429 || status == HttpStatus.SERVICE_UNAVAILABLE_503) {
            headers.put(HttpHeader.RETRY_AFTER, "1");
        } else if (status == HttpStatus.UNAUTHORIZED_401) {
            headers.put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        }
        response.write(true, body, sent);
    }
}
