package dev.sparrow.serve.internal;

import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Holds a request against the server's {@link Access}. */
final class Gate {
    private static final String BEARER = "Bearer ";

    private Gate() {}

    /** Throws {@link Refusal}. */
    static void check(Access access, Request request) {
        switch (access) {
            case Access.Open _ -> {}
            case Access.Local local -> requireNoWebPage(local, request);
            case Access.Token token -> requireToken(token, request.getHeaders().get(HttpHeader.AUTHORIZATION));
        }
    }

    /** A browser names the page behind every POST in {@code Origin}. */
    private static void requireNoWebPage(Access.Local local, Request request) {
        String host = Request.getServerName(request);
        if (!local.isOwnName(host) || request.getHeaders().contains(HttpHeader.ORIGIN)) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN_403,
                    "With no token, the server answers only requests to localhost, and none from a web page."
                            + " Behind a proxy, start it with a token or with --no-token.");
        }
    }

    private static void requireToken(Access.Token token, @Nullable String header) {
        if (header == null
                || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                || !token.matches(header.substring(BEARER.length()).strip())) {
            throw new Refusal(
                    HttpStatus.UNAUTHORIZED_401,
                    "Send the server's token in the header \"Authorization: Bearer TOKEN\".");
        }
    }
}
