package dev.sparrow.runtime.internal.embedded;

import static java.util.Objects.requireNonNull;

import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.actors.internal.system.HostSystem;
import dev.sparrow.actors.internal.transport.LinkLostException;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.Checkpoint;
import dev.sparrow.runtime.internal.checkpoint.TableRows;
import dev.sparrow.runtime.internal.cluster.Nodes;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.protocol.EmbeddedReport;
import dev.sparrow.runtime.internal.protocol.EmbeddedVerdict;
import dev.sparrow.runtime.internal.shard.Instruments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open runtime. It checks each call before anything changes, and remembers a failure after which nothing can go on. */
public final class EmbeddedSession implements AutoCloseable {
    public record Setup(
            Settings settings,
            List<Features.Declared> features,
            Optional<Path> folder,
            Optional<Nodes> hosts,
            Optional<HostSystem> actorSystem) {
        private HostGroup join(ModelSpec tables) {
            if (hosts.isEmpty()) {
                return new SingleHost(folder, tables, settings);
            }
            Path shared = folder.orElseThrow(
                    () -> new BadInputException("A cluster needs a folder that all of its hosts share."));
            return new ClusterHost(hosts.get(), shared, tables, settings);
        }
    }

    private record Restored(long step, MemorySegment state) implements Checkpoint {
        @Override
        public byte[] callerState() {
            return state.toArray(ValueLayout.JAVA_BYTE);
        }
    }

    private final Setup setup;
    private final Features features;
    private final BatchCheck check;
    private final FloatCheck floats;
    private final BiFunction<String, OptionalLong, RuntimeException> nodeLost;
    private final Meters meters;
    private @Nullable HostGroup group;
    private volatile @Nullable HostTables tables;
    private Meters.@Nullable Group watched;
    private CallOrder order = new CallOrder();
    private @Nullable RuntimeException failure;
    private OptionalLong lastCheckpoint = OptionalLong.empty();
    private long step;
    private long turns;

    private boolean closed;

    public EmbeddedSession(Setup setup, BiFunction<String, OptionalLong, RuntimeException> nodeLost) {
        this.setup = setup;
        this.nodeLost = nodeLost;
        Settings settings = setup.settings();
        features = new Features(setup.features(), settings);
        check = new BatchCheck(features, settings.train().batchSize());
        floats = new FloatCheck(features.width(), check.mostExamples());
        if (settings.train().schedule().needsLength()) {
            throw new BadInputException(
                    "A runtime cannot know how long you will train. With train.decay, set train.decay-steps.");
        }
        var spec = ModelSpec.ofTables(
                features.tables(), settings.model(), settings.train().seed());
        meters = new Meters(settings.metrics(), _ -> {});
        try {
            group = setup.join(spec);
            var _ = group.lost()
                    .thenAccept(reason -> Optional.ofNullable(tables)
                            .ifPresent(live -> live.shards().actors().fail(new LinkLostException(reason))));
            guarded(this::start);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public Features features() {
        return features;
    }

    public int rank() {
        return member().rank();
    }

    public long step() {
        return step;
    }

    public int floatsOf(CallerBatch batch) {
        return floats.floatsOf(batch);
    }

    public void prefetch(CallerBatch next) {
        requireUsable();
        check.check(next);
        List<CallerBatch> due = order.prefetch(next);
        guarded(() -> due.forEach(tables()::prefetch));
    }

    public void forward(CallerBatch batch, MemorySegment vectors) {
        requireUsable();
        check.check(batch);
        floats.checkVectors(vectors, batch);
        List<CallerBatch> due = order.forward(batch);
        guarded(() -> {
            due.forEach(tables()::prefetch);
            tables().forward(batch.examples(), vectors);
        });
    }

    public void backward(MemorySegment gradients) {
        requireUsable();
        CallerBatch batch = order.open("backward");
        CallOrder.expect(batch.learns(), "backward", "the batch is only for scoring, so its step ends with release");
        floats.checkGradients(gradients, batch);
        guarded(() -> tables().backward(batch.examples(), gradients));
        step++;
        end(batch);
    }

    public void requireExactly(int gradients) {
        requireUsable();
        floats.checkLength(gradients, order.open("backward"));
    }

    public void release() {
        requireUsable();
        CallerBatch batch = order.open("release");
        guarded(tables()::release);
        end(batch);
    }

    public long checkpoint(byte[] callerState) {
        requireUsable();
        order.requireBetweenSteps("checkpoint");
        String run = ((EmbeddedVerdict.SaveAs) askHarmlessly(new EmbeddedReport.Saving(step, order.ahead()))).run();
        guarded(() -> {
            List<Segment> segments = tables().settled()
                    .save(member().segments(), run, step, segment -> segment.writeCallerState(callerState))
                    .await();
            member().saved(segments, false, new EmbeddedReport.SaveState(step, turns));
        });
        lastCheckpoint = OptionalLong.of(step);
        return step;
    }

    public Optional<Checkpoint> restore(OptionalLong wanted) {
        requireUsable();
        order.requireBetweenSteps("restore");

        if (!(askHarmlessly(new EmbeddedReport.Restoring(wanted.isPresent() ? wanted.getAsLong() : null, order.ahead()))
                instanceof EmbeddedVerdict.RestoreFrom chosen)) {
            return Optional.empty();
        }
        Path folder = setup.folder().orElseThrow();
        return Optional.of(guarded(() -> {
            // The others may still need this host's part of the last step.
            tables().settled();
            member().ask(new EmbeddedReport.Idle());
            Path file = folder.resolve(chosen.manifest());
            Manifest manifest = Manifest.read(file);
            step = manifest.step();
            turns = manifest.progress().turns();
            lastCheckpoint = OptionalLong.of(step);
            start();
            TableRows rows = tables().settled();
            try (var saved = SavedModel.openPart(file, rows.wanted())) {
                saved.includeWaitingIds();
                rows.load(saved, true);
                return new Restored(
                        step, MemorySegment.ofArray(saved.dense().onHost().toArray(ValueLayout.JAVA_BYTE)));
            }
        }));
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (meters;
                var _ = group) {
            if (failure == null && group != null && tables != null) {
                group.leave(tables::settled);
            }
            stop();
        }
    }

    /** Fresh tables, as at step 0, but for the clocks. */
    private void start() {
        stop();
        Settings own = setup.settings();
        GroupMember.Formed formed = member().form(
                        own, own.train().schedule(), new Clock(step, turns), Instruments.NONE, setup.actorSystem());
        tables = new HostTables(features, formed.settings(), formed.spread(), formed.start());
        watched = meters.watch(tables().shards());
        order = new CallOrder();
        String declared = List.of(
                        features.tables(),
                        setup.features(),
                        check.mostExamples(),
                        features.maxIds(),
                        own.train().seed(),
                        own.train().schedule())
                .toString();
        member().planned(Hashes.at(Hashes.text(declared), tables().shards().planHash()));
    }

    private void stop() {
        try (var _ = tables;
                var _ = watched) {
            tables = null;
            watched = null;
        }
    }

    private void end(CallerBatch batch) {
        turns += batch.learns() ? 1 : 0;
        order.end();
    }

    /** A refusal leaves the runtime as it was. */
    private Verdict askHarmlessly(Report report) {
        return GroupMember.accepted(guarded(() -> member().ask(report)));
    }

    private void requireUsable() {
        if (closed) {
            throw new IllegalStateException("The runtime is closed.");
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void guarded(Runnable work) {
        guarded(() -> {
            work.run();
            return true;
        });
    }

    private <T> T guarded(Supplier<T> work) {
        try {
            return group().withTimeout(work);
        } catch (RuntimeException e) {
            String reason = e instanceof LinkLostException
                    ? e.getMessage()
                    : group().lost().getNow(null);
            failure = reason == null
                    ? e
                    : nodeLost.apply(
                            Character.toUpperCase(reason.charAt(0)) + reason.substring(1) + ".", lastCheckpoint);
            throw failure;
        }
    }

    private GroupMember member() {
        return group().member();
    }

    private HostGroup group() {
        return requireNonNull(group);
    }

    private HostTables tables() {
        return requireNonNull(tables);
    }
}
