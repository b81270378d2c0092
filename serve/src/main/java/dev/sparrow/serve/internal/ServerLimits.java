package dev.sparrow.serve.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.JsonCells;
import java.time.Duration;

/**
 * What the server takes on at most.
 *
 * @param bodyBytes of one request
 * @param rows the instances of one request, or the ids in one of its lists
 * @param threads the requests that are scored at once
 * @param waiting the requests that may wait for those
 */
public record ServerLimits(int bodyBytes, int rows, int threads, int waiting) {
    /** The defaults. */
    public static final int BODY_BYTES = 4 << 20;

    public static final int ROWS = 10_000;
    public static final int WAITING = 64;

    /** As in a JSON Lines file, counted from a row's own object. */
    static final int NESTING = JsonCells.NESTING;

    static final int CONNECTIONS = 1024;

    /** For a connection to be silent, and for a body to arrive. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    /** For a connection to be silent while no more can be accepted. */
    static final Duration PATIENCE_WHEN_FULL = Duration.ofSeconds(2);

    /** Less than the 30 seconds that Kubernetes waits before it kills. */
    static final Duration DRAIN = Duration.ofSeconds(20);

    /** A body of nothing but short list items takes about ten times its size once it is parsed. */
    private static final int HEAP_PER_BODY_BYTE = 16;

    public ServerLimits {
        requireWithin("--max-body", bodyBytes, 1024, 1 << 30);
        requireWithin("--max-rows", rows, 1, 10_000_000);
        requireWithin("--threads", threads, 1, CONNECTIONS);
        requireWithin("--max-waiting", waiting, 0, CONNECTIONS);
        if (bodyBytes > bodiesBytes()) {
            throw new BadInputException("--max-body is " + Wording.bytes(bodyBytes)
                    + ", but this heap has room for bodies of " + Wording.bytes((double) bodiesBytes())
                    + ". Lower it, or raise -Xmx in SPARROW_JAVA_OPTS.");
        }
    }

    /** What all bodies in flight may take together. */
    static long bodiesBytes() {
        return Runtime.getRuntime().maxMemory() / HEAP_PER_BODY_BYTE;
    }

    private static void requireWithin(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new BadInputException(
                    option + " must be from " + Wording.count(least) + " to " + Wording.count(most) + ".");
        }
    }
}
