package dev.sparrow.bench.internal;

import java.time.Duration;
import java.util.stream.DoubleStream;

/** Times calls the way that the peer does: after a warm-up, the median of several rounds. */
final class Timing {
    private static final int ROUNDS = 9;

    private Timing() {}

    static double secondsPerCall(Runnable call, Duration warmUp, Duration round) {
        meanOver(call, warmUp);
        return DoubleStream.generate(() -> meanOver(call, round))
                .limit(ROUNDS)
                .sorted()
                .skip(ROUNDS / 2)
                .findFirst()
                .orElseThrow();
    }

    private static double meanOver(Runnable call, Duration span) {
        long start = System.nanoTime();
        long calls = 0;
        long nanos;
        do {
            call.run();
            calls++;
            nanos = System.nanoTime() - start;
        } while (nanos < span.toNanos());
        return (double) nanos / 1e9 / (double) calls;
    }
}
