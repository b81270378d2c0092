package dev.sparrow.serve.internal;

import org.eclipse.jetty.http.HttpStatus;

/** A request that gets an error status. The message is for the caller. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal badRequest(String message) {
        return new Refusal(HttpStatus.BAD_REQUEST_400, message);
    }

    static Refusal tooLarge(String message) {
        return new Refusal(HttpStatus.PAYLOAD_TOO_LARGE_413, message);
    }

    static Refusal overloaded() {
        return new Refusal(
                HttpStatus.TOO_MANY_REQUESTS_429,
                "The server has all the requests that it can take. Try again shortly.");
    }

    Reply reply() {
        return Reply.error(status, String.valueOf(getMessage()));
    }
}
