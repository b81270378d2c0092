package dev.sparrow.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.actors.internal.behavior.ActorSetup;
import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.actors.internal.behavior.Topologies;
import dev.sparrow.actors.testing.Leftovers;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.cpu.CpuDevice;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.embedding.internal.batch.Batch;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.embedding.internal.pipeline.NoDense;
import dev.sparrow.embedding.internal.table.RowTransfer;
import dev.sparrow.embedding.internal.table.ShardSetup;
import dev.sparrow.runtime.internal.shard.RuntimeSpec;
import dev.sparrow.runtime.testing.ClusterRuns;
import dev.sparrow.runtime.testing.JsonObject;
import dev.sparrow.runtime.testing.TieredRuns;
import dev.sparrow.store.internal.Backings;
import dev.sparrow.store.internal.StoreFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TiersTest {

    @TempDir
    Path folder;

    /** Each optimizer meets each cache size and each depth, and each of those meets each of the other. */
    @ParameterizedTest
    @CsvSource({"sgd, 0", "adagrad, 1", "rowwise-adagrad, 2", "adam, 0"})
    void noCacheSizeOrDepthChangesABit(String optimizer, int turn) throws IOException {
        Path log = TieredRuns.log(folder);
        String kind = "tables.default.optimizer=" + optimizer;
        JsonObject inMemory = train(log, kind);
        for (int cache : List.of(1, TieredRuns.ROWS / 100, TieredRuns.ROWS)) {
            int depth = List.of(0, 1, 4).get(turn++ % 3);
            JsonObject onSsd = train(
                    log,
                    kind,
                    "tables.default.storage=ssd",
                    "tables.default.cache-rows=" + cache,
                    "prefetch.depth=" + depth);
            for (String field : List.of("weights_digest", "log_loss")) {
                assertThat(onSsd.node().required(field))
                        .as("cache %d, depth %d", cache, depth)
                        .isEqualTo(inMemory.node().required(field));
            }
            if (cache < TieredRuns.ROWS) {
                assertThat(onSsd.getLong("counters.bytes_read")).isPositive();
            }
        }
        Leftovers.assertNothingLeftBehind();
    }

    @Test
    void tiersMixAndDirectIoChangesNothing() throws IOException {
        Path log = TieredRuns.log(folder);
        JsonObject mixed = train(
                log,
                "tables.skewed={storage = ssd, cache-rows = 1}",
                "tables.fresh={storage = ssd, optimizer = adam}",
                "store.direct-io=true");
        assertThat(mixed.getString("weights_digest"))
                .isEqualTo(train(log, "tables.fresh.optimizer=adam").getString("weights_digest"));
        assertThat(mixed.getObjects("plan.tables"))
                .extracting(table -> table.getObjects("shards").getFirst().getString("storage"))
                .containsExactly("memory", "ssd", "ssd");
    }

    @Test
    void countersAccountForEveryRow() throws IOException {
        JsonObject result = train(
                TieredRuns.log(folder),
                "train.holdout=0",
                "tables.same.storage=ssd",
                "tables.fresh={storage = ssd, cache-rows = 8, ids = identity}");
        // One row in each of 20 steps, and 2,000 rows once each.
        assertThat(result.getLong("counters.l1_hits")).isEqualTo(19);
        assertThat(result.getLong("counters.new_rows")).isEqualTo(2001);
        assertThat(result.getDouble("cache_hit_rate")).isEqualTo(19.0 / 2020);
        assertThat(result.getLong("counters.conflict_misses")).isEqualTo(2000 - 10 * 8);
        assertThat(result.getLong("counters.bytes_written")).isPositive();
    }

    @Test
    void tenThousandStepsWithNoBackwardLeaveMemoryFlatAndNothingHeld() {
        Settings settings = Overrides.NONE
                .with("tables.t", "{rows = 1000000, storage = ssd, cache-rows = 8}")
                .with("train.batch-size", "16")
                .with("store.threads", "2")
                .settings();
        RuntimeSpec spec = RuntimeSpec.ofNamedTables(settings);
        Topology topology = Topologies.of(spec.plan(settings), spec.features(), spec.format());
        var counters = new Counters();
        try (var device = new CpuDevice(2, Long.MAX_VALUE);
                var backings = new Backings(settings.store(), () -> StoreFolder.claim(folder), 1, counters)) {
            var setup = new ShardSetup(
                    topology,
                    0,
                    1,
                    () -> backings.open(topology.shards().getFirst(), device.allocateHost(1 << 20)),
                    counters);
            DeviceParts parts = DeviceParts.allocate(
                    device, setup, new NoDense(device, 16, 16), settings.model(), 1, Optional.empty());
            Buffer staging = device.allocateHost(spec.format().maxBytes());
            long allocated = device.allocatedBytes();
            try (var actors = new ActorRuntime(
                    new ActorSetup(topology, Spread.alone(1), List.of(parts), Schedule.CONSTANT, Clock.at(0)),
                    Optional.empty(),
                    Optional.empty())) {
                var random = new Random(1);
                for (int step = 0; step <= 10_000; step++) {
                    if (step < 10_000) {
                        actors.send(Piece.whole(batch(spec.format(), staging, random)));
                        actors.prefetch(false);
                    }
                    if (step > 0) {
                        actors.forward();
                        actors.release();
                        actors.awaitStep();
                    }
                }
                actors.move(0, new RowTransfer.TakeSnapshot((_, _, _) -> {}, (_, _, _) -> {}, true));
                assertThat(parts.resolver().tiers().orElseThrow().held(9999)).isZero();
            }
            assertThat(device.allocatedBytes()).isEqualTo(allocated);
        }
        assertThat(counters.snapshot())
                .containsEntry(Count.BYTES_WRITTEN, 0L)
                .hasEntrySatisfying(
                        Count.CONFLICT_MISSES, misses -> assertThat(misses).isGreaterThan(50_000));
    }

    @Test
    void aStoreThatIsDamagedInMidRunEndsItWithTheFolder() throws IOException {
        Path store = folder.resolve("store");
        Trainer trainer = Trainer.on(TieredRuns.log(folder))
                .label("y")
                .set("tables.default", "{storage = ssd, cache-rows = 8}")
                .set("store", "{l2-size = 0}")
                .set("store.directory", store.toString())
                .set("train.epochs", "5")
                .listener(new TrainingListener() {
                    @Override
                    public void progress(long done, long total, double loss) {
                        try {
                            for (Path file : FileIo.list(store)) {
                                if (file.toString().endsWith(".rows")) {
                                    Files.write(file, new byte[(int) Files.size(file)], StandardOpenOption.WRITE);
                                }
                            }
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }
                });
        assertThatThrownBy(() -> trainer.train(folder.resolve("model")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("The row store in " + store + " is damaged");
        assertThat(folder.resolve("model")).doesNotExist();
        Leftovers.assertNothingLeftBehind();
    }

    private static Batch batch(BatchFormat format, Buffer staging, Random random) {
        InputLists.Entry list = format.lists(staging)
                .build(1)
                .add(new InputLists.Form(16, 16, Integer.BYTES, InputLists.Bounds.OFFSETS, false));
        list.ids()
                .onHost()
                .copyFrom(MemorySegment.ofArray(random.ints(16, 0, 40).toArray()));
        list.bounds()
                .onHost()
                .copyFrom(MemorySegment.ofArray(IntStream.range(0, 16).toArray()));
        return new Batch(staging, 16);
    }

    private JsonObject train(Path log, String... settings) {
        Trainer trainer = ClusterRuns.with(Trainer.on(log).label("y"), TieredRuns.SETTINGS);
        return ClusterRuns.json(ClusterRuns.with(trainer, List.of(settings)).train(folder.resolve("model")));
    }
}
