package dev.sparrow.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.cache.Backing;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.table.RowResolver;
import dev.sparrow.embedding.internal.table.ShardSetup;
import dev.sparrow.embedding.internal.table.StepRows;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the host gets to see of a step whose table is on SSD. It can work on nothing else, since the stand-in closes device memory to it. */
class HostTrafficTest extends StandIn {
    private static final int MAX_IDS = 4000;

    /** The headers and the ranges of the lists. */
    private static final long FIXED_BYTES = 512;

    /** A wanted row with its two addresses. */
    private static final long BYTES_A_MISS = 3 * Long.BYTES;

    /** The lookup and the update have the stream to themselves, as they do the compute stream. */
    private record Seen(long bytesToHost, long drainsAfterPrefetch) {}

    private final Counters counters = new Counters();
    private long step;

    /** Tables take the kinds of ids in turn: the second has identity ids, and the fourth exact ones. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void theHostSeesTheMissesAndNotTheIds(int kind) {
        set("COUNT_SECTORS", 1);
        try (var rig = new Rig(new CudaProvider().open(new DeviceSettings(Contract.PLENTY, true, 0), 1))) {
            OneShard shard = cached(rig, ResolveContract.table(kind));
            // In the second of these, the exact table's cache grows once more.
            train(rig, shard, MAX_IDS, 400);
            train(rig, shard, MAX_IDS, 400);

            Seen fewIds = train(rig, shard, 40, 40);
            Seen manyIds = train(rig, shard, MAX_IDS, 400);
            Seen fewMisses = train(rig, shard, MAX_IDS, 420);
            Seen manyMisses = train(rig, shard, MAX_IDS, 620);

            assertThat(counters.snapshot())
                    .containsEntry(Count.NEW_ROWS, 620L)
                    .containsEntry(Count.L1_HITS, 400L + 40 + 400 + 400 + 420);
            assertThat(manyIds).isEqualTo(fewIds);
            assertThat(manyIds.bytesToHost()).isLessThan(FIXED_BYTES);
            assertThat(fewMisses.bytesToHost()).isBetween(20 * BYTES_A_MISS, FIXED_BYTES + 20 * BYTES_A_MISS);
            assertThat(manyMisses.bytesToHost()).isBetween(200 * BYTES_A_MISS, FIXED_BYTES + 200 * BYTES_A_MISS);
            assertThat(manyMisses.drainsAfterPrefetch()).isZero();
        }
    }

    /** The ids go round the first so many. */
    private Seen train(Rig rig, OneShard shard, int ids, int distinct) {
        var next = new AtomicLong();
        InputLists lists = RandomLists.ofEqualBags(rig.device, 1, ids, () -> next.getAndIncrement() % distinct);
        long bytes = tally("bytes to host");
        rig.run(shard.tables().prefetch(step, step + 1, lists, 1));
        long drains = tally("drains");
        StepRows rows = shard.tables().rowsOf(step);
        rig.run(rows.beforeLookup().ops(step, true));
        rig.run(rows.lookup(1, 0, shard.gradient(), true));
        rig.run(rows.update(Rates.ofUpdate(step + 1, Schedule.CONSTANT)));
        drains = tally("drains") - drains;
        rig.run(shard.tables().writeBack(step++));
        return new Seen(tally("bytes to host") - bytes, drains);
    }

    /** Its cache is so large that no row leaves. */
    private OneShard cached(Rig rig, TableSpec spec) {
        var layout = new ShardLayout(
                List.of(new TableSlice(spec, 0, 0, spec.rows(), 0, spec.dim(), false, 1 << 14)),
                List.of(spec),
                List.of(new Feature(0, Pooling.SUM)));
        var backing = new Backing(new EmptyStore(), Runnable::run, rig.device::allocateHost, 1 << 10);
        Matrix gradient = rig.matrix(new Random(1), 1, spec.dim());
        var tables = new RowResolver(
                rig.device,
                new ShardSetup(
                        new Topology(List.of(layout), BatchFormat.ofIds(1, 1, MAX_IDS)), 0, 9, () -> backing, counters),
                new Gradients(0, gradient, gradient),
                new ReplicaSums(layout, MAX_IDS, rig.device.allocateHost(0)));
        return new OneShard(layout, tables, gradient);
    }

    /** It finds no row, and fails the test at anything but a read. */
    private static final class EmptyStore implements RowStore, RowStore.Stripe {
        @Override
        public List<Stripe> stripes(int recordBytes) {
            return List.of(this);
        }

        @Override
        public void read(int table, long row, long address, long found) {
            Memory.setInt(found, 0, 0);
        }

        @Override
        public int endBatch() {
            return 0;
        }

        @Override
        public void write(int table, long row, long address, int period) {
            throw new AssertionError();
        }

        @Override
        public void beginSnapshot() {
            throw new AssertionError();
        }

        @Override
        public void sealSnapshot() {
            throw new AssertionError();
        }

        @Override
        public void stamp(int table, int offset) {
            throw new AssertionError();
        }

        @Override
        public void expire(int table, int horizon) {
            throw new AssertionError();
        }

        @Override
        public Snapshot snapshot() {
            throw new AssertionError();
        }
    }
}
