package dev.sparrow.serve.internal;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.follow.Follower;
import dev.sparrow.model.internal.follow.Offer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.eclipse.jetty.http.HttpStatus;

/** What {@code /metrics} shows, and what the log says of versions. Thread-safe. */
final class ServerMeters implements Follower.Listener {
    private static final String PREFIX = "sparrow.serve.";
    private static final Duration[] BUCKETS = LongStream.of(
                    250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000, 5_000_000)
            .mapToObj(micros -> Duration.of(micros, ChronoUnit.MICROS))
            .toArray(Duration[]::new);

    private record Outcome(Optional<Route> route, int status) {}

    private record Version(String digest, long step, Instant madeAt) {}

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Outcome, Timer> timers = new ConcurrentHashMap<>();
    private final Counter taken = Counter.builder(PREFIX + "versions.taken")
            .description("Versions that have been served")
            .register(registry);
    private final Counter refused = Counter.builder(PREFIX + "versions.refused")
            .description("Versions that were damaged or unfit")
            .register(registry);
    private final Consumer<String> log;
    private volatile Optional<Version> version = Optional.empty();

    ServerMeters(Consumer<String> log) {
        this.log = log;
        gauge(
                "version.step",
                "The training step of the version being served",
                () -> version.map(Version::step).map(Long::doubleValue).orElse(Double.NaN));
        gauge(
                "version.age.seconds",
                "The time since that version was published or exported",
                () -> version.map(served -> (double) Duration.between(served.madeAt(), Instant.now())
                                        .toMillis()
                                / 1e3)
                        .orElse(Double.NaN));
        Runtime jvm = Runtime.getRuntime();
        gauge("heap.bytes", "The JVM's heap in use", () -> jvm.totalMemory() - jvm.freeMemory());
    }

    void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(PREFIX + name, value).description(description).register(registry);
    }

    /** The route is empty for a path that has none. */
    void replied(Optional<Route> route, int status, long nanos) {
        timers.computeIfAbsent(new Outcome(route, status), this::newTimer).record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void took(ExportFile export, Offer offer) {
        version = Optional.of(new Version(export.digest(), export.step(), offer.madeAt()));
        taken.increment();
        log.accept("Serving version " + export.digest() + ", of step " + Wording.count(export.step()) + ".");
    }

    @Override
    public void refused(String reason) {
        refused.increment();
        log.accept(reason
                + version.map(served -> " Still serving version " + served.digest() + ".")
                        .orElse(" Still not ready."));
    }

    Reply scrape() {
        return Reply.text(HttpStatus.OK_200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape());
    }

    private Timer newTimer(Outcome outcome) {
        return Timer.builder(PREFIX + "request")
                .description("The time from a request's headers to its reply")
                .tag("route", outcome.route().map(Wording::spelling).orElse("none"))
                .tag("status", String.valueOf(outcome.status()))
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
