package dev.sparrow.runtime.internal.meter;

import static io.micrometer.core.instrument.Metrics.globalRegistry;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.config.internal.MetricsSettings;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.runtime.internal.shard.LocalShards;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/** The meters of a process. They go to Micrometer's global registry, and to Prometheus if a port is set. */
public final class Meters implements AutoCloseable {
    /** Tells apart the runs of one JVM. */
    private static final AtomicInteger RUNS = new AtomicInteger();

    private final String run = String.valueOf(RUNS.incrementAndGet());
    private final List<MeterRegistry> registries = new ArrayList<>(List.of(globalRegistry));
    private final Optional<PrometheusEndpoint> endpoint;

    public Meters(MetricsSettings settings, Consumer<String> note) {
        endpoint = settings.port().isPresent()
                ? Optional.of(
                        new PrometheusEndpoint(settings.host(), settings.port().getAsInt()))
                : Optional.empty();
        endpoint.ifPresent(open -> {
            registries.add(open.registry());
            note.accept("The metrics are at " + open.url() + ".");
        });
    }

    /** Meters that come and go together. */
    public class Group implements AutoCloseable {
        /** Micrometer holds a value only weakly, so each is kept here. */
        private final Map<Runnable, DoubleSupplier> removals = new HashMap<>();

        final void counter(String name, DoubleSupplier value, String... tags) {
            add(
                    value,
                    registry -> FunctionCounter.builder("sparrow." + name, value, DoubleSupplier::getAsDouble)
                            .tags(tags)
                            .tag("run", run)
                            .register(registry));
        }

        final void gauge(String name, DoubleSupplier value, String... tags) {
            add(
                    value,
                    registry -> Gauge.builder("sparrow." + name, value, DoubleSupplier::getAsDouble)
                            .tags(tags)
                            .tag("run", run)
                            .register(registry));
        }

        @Override
        public void close() {
            removals.keySet().forEach(Runnable::run);
        }

        private void add(DoubleSupplier value, Function<MeterRegistry, Meter> register) {
            for (MeterRegistry registry : registries) {
                Meter meter = register.apply(registry);
                removals.put(() -> registry.remove(meter), value);
            }
        }
    }

    /** Those of the process that leads a run. One thread sets them. */
    public final class Run extends Group {
        private final LongAdder examples = new LongAdder();
        private final LongAdder recoveries = new LongAdder();
        private volatile long step;
        private volatile long checkpointStep;
        private volatile float loss;
        private volatile int generation;
        private volatile int nodes;

        public Run() {
            counter("examples", examples::doubleValue);
            counter("recoveries", recoveries::doubleValue);
            gauge("step", () -> (double) step);
            gauge("checkpoint.step", () -> (double) checkpointStep);
            gauge("loss", () -> loss);
            gauge("generation", () -> generation);
            gauge("nodes", () -> nodes);
        }

        public void stepped(long number, int count, float meanLoss) {
            step = number;
            loss = meanLoss;
            examples.add(count);
        }

        public void checkpointed(long number) {
            checkpointStep = number;
        }

        public void seated(int number, int count) {
            generation = number;
            nodes = count;
        }

        public void recovered() {
            recoveries.increment();
        }
    }

    /** Those of this process's devices. */
    public Group watch(LocalShards shards) {
        var group = new Group();
        for (Count count : Count.values()) {
            group.counter(count.name().toLowerCase(Locale.ROOT).replace('_', '.'), () ->
                    (double) shards.counters().snapshot().getOrDefault(count, 0L));
        }
        ActorRuntime actors = shards.actors();
        group.counter("stall.seconds", () -> (double) actors.stalledNanos() / 1e9);
        group.counter("sent.payloads", () -> (double) actors.sent().payloads());
        group.counter("sent.bytes", () -> (double) actors.sent().ipcBytes(), "transport", "ipc");
        group.counter("sent.bytes", () -> (double) actors.sent().udpBytes(), "transport", "udp");
        return group;
    }

    @Override
    public void close() {
        endpoint.ifPresent(PrometheusEndpoint::close);
    }
}
