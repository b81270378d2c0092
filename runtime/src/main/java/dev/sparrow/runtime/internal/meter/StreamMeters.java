package dev.sparrow.runtime.internal.meter;

import dev.sparrow.model.internal.metrics.Figures;
import dev.sparrow.model.internal.saved.StreamPosition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** The meters of a run on a stream. Each has one thread that sets it. */
public final class StreamMeters implements AutoCloseable {
    private final Meters.Group group;
    private final LongAdder versions = new LongAdder();
    private final LongAdder bytes = new LongAdder();
    private volatile Map<String, Figures> latest = Map.of();
    private volatile StreamPosition position = StreamPosition.at(List.of());
    private volatile long events;
    private volatile long lag;
    private volatile long publishedStep;
    private volatile long heldBack;

    public StreamMeters(Meters meters, List<String> labels) {
        group = meters.new Group();
        group.counter("stream.events", () -> (double) events);
        group.counter("stream.bad.records", () -> (double) position.badRecords());
        group.counter("stream.bad.files", () -> (double) position.badFiles());
        group.gauge("stream.lag", () -> (double) lag);
        group.counter("publish.versions", versions::doubleValue);
        group.counter("publish.bytes", bytes::doubleValue);
        group.counter("publish.held.back", () -> (double) heldBack);
        group.gauge("publish.step", () -> (double) publishedStep);
        for (String label : labels) {
            figure("auc", label, Figures::auc);
            figure("log.loss", label, Figures::logLoss);
            figure("rmse", label, Figures::rmse);
            figure("mean.score", label, Figures::meanScore);
            figure("mean.label", label, Figures::meanLabel);
        }
    }

    public void read(long learnt, StreamPosition now, long waiting) {
        events = learnt;
        position = now;
        lag = waiting;
    }

    public void measured(Map<String, Figures> byLabel) {
        latest = byLabel;
    }

    public void published(long written) {
        versions.increment();
        bytes.add(written);
    }

    public void serves(long step, long versionsHeldBack) {
        publishedStep = step;
        heldBack = versionsHeldBack;
    }

    @Override
    public void close() {
        group.close();
    }

    private void figure(String name, String label, Function<Figures, OptionalDouble> pick) {
        group.gauge(
                "stream." + name,
                () -> Optional.ofNullable(latest.get(label))
                        .map(figures -> pick.apply(figures).orElse(Double.NaN))
                        .orElse(Double.NaN),
                "label",
                label);
    }
}
