package dev.sparrow.runtime.internal.embedded;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Share;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.runtime.internal.checkpoint.TableRows;
import dev.sparrow.runtime.internal.shard.LocalShards;
import dev.sparrow.runtime.internal.shard.RuntimeSpec;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** A caller's tables on this host's devices, from one start or restore to the next. It takes only calls that are in order. */
final class HostTables implements AutoCloseable {
    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);
    private final LocalShards shards;
    private final ActorRuntime actors;
    private final List<CallerStage> stages;
    private final BatchWriter writer;
    private final TableRows rows;

    HostTables(Features features, Settings settings, Spread spread, LocalShards.Start start) {
        int fewestDevices = Collections.min(spread.deviceCounts());
        int share = Math.ceilDiv(settings.train().batchSize(), fewestDevices);
        int maxIds = (int) Math.min(TrainSettings.MAX_IDS_PER_BATCH, (long) features.maxIds() * spread.nodes());
        var format = BatchFormat.ofIds(
                features.bags().size(), share * settings.devices().size(), maxIds);
        var runtimeSpec = new RuntimeSpec(
                features.tables(),
                features.bags(),
                Map.of(),
                format,
                settings.train().seed(),
                (device, own) -> new CallerStage(device, own.maxExamples(), features.width()),
                settings.model());
        shards = new LocalShards(runtimeSpec, settings, start);
        try {
            actors = shards.actors();
            stages = shards.stages().stream().map(CallerStage.class::cast).toList();
            Optional<Share> amongOthers = spread.nodes() == 1
                    ? Optional.empty()
                    : Optional.of(new Share(spread.firstDevice() * share, stages.size() * share));
            writer = new BatchWriter(features, format, amongOthers, memory.allocate(format.maxBytes()));
            rows = new TableRows(shards, memory::allocate);
        } catch (RuntimeException | Error e) {
            free();
            throw e;
        }
    }

    LocalShards shards() {
        return shards;
    }

    void prefetch(CallerBatch batch) {
        if (!actors.hasRoom()) {
            actors.awaitStep();
        }
        actors.send(writer.write(batch));
        actors.prefetch(batch.learns());
    }

    void forward(int examples, MemorySegment vectors) {
        List<CompletableFuture<Void>> looked = new ArrayList<>();
        for (CallerStage stage : stages) {
            looked.add(actors.expect());
            stage.whenLookedUp(looked.getLast());
        }
        actors.forward();
        looked.forEach(Threads::await);
        eachShare(examples, vectors, (own, theirs) -> theirs.copyFrom(own));
    }

    void backward(int examples, MemorySegment gradients) {
        eachShare(examples, gradients, MemorySegment::copyFrom);
        actors.backward();
    }

    void release() {
        actors.release();
    }

    /** Waits for the steps that have been ended. */
    TableRows settled() {
        while (actors.endingSteps() > 0) {
            actors.awaitStep();
        }
        return rows;
    }

    @Override
    public void close() {
        try {
            rows.close();
        } finally {
            free();
        }
    }

    private void free() {
        try (memory) {
            shards.close();
        }
    }

    private void eachShare(int examples, MemorySegment callers, BiConsumer<MemorySegment, MemorySegment> copy) {
        long offset = 0;
        for (int index = 0; index < stages.size(); index++) {
            CallerStage stage = stages.get(index);
            MemorySegment own = stage.rows(index * stage.size(), examples);
            copy.accept(own, callers.asSlice(offset, own.byteSize()));
            offset += own.byteSize();
        }
    }
}
