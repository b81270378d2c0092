package dev.sparrow.embedding.internal.table;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.Gradients;
import dev.sparrow.embedding.internal.cache.Tiers;
import dev.sparrow.embedding.internal.pipeline.StepOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Knows where each row of one shard is: its id maps, its tables in memory, and its caches and pads. Its methods only describe
 * work, which is safe in the order that {@link StepOrder} gives. For one thread.
 */
public final class RowResolver {
    private record Buffers(
            ResolvedBatch batch,
            DeviceBatch onDevice,
            RowList unwritten,
            Buffer uses,
            AtomicBoolean learns,
            AtomicReferenceArray<MemoryTable.Unmarked> unmarked) {}

    private final ShardLayout layout;
    private final long seed;
    private final boolean hasExact;
    private final Gradients gradients;
    private final ReplicaSums replicaSums;
    private final Map<Integer, MemoryTable> inMemory = new HashMap<>();
    private final Optional<Tiers> tiers;
    private final IdMaps ids;
    private final List<Buffers> steps = new ArrayList<>();
    private final Deduplicator.Workspace workspace;
    private final RowTransfers transfers;

    public RowResolver(Device device, ShardSetup setup, Gradients gradients, ReplicaSums replicaSums) {
        this.gradients = gradients;
        this.replicaSums = replicaSums;
        layout = setup.layout();
        seed = setup.seed();
        int maxIds = setup.maxIds();
        List<TableSlice> slices = layout.tables();
        long maxBags = (long) setup.topology().format().maxExamples()
                * layout.features().size();
        Buffer zeros = device.allocate((long) TableSpec.MAX_DIM * Float.BYTES);
        hasExact = slices.stream().anyMatch(slice -> slice.table().isExact());
        boolean countsUses =
                slices.stream().anyMatch(slice -> slice.table().retention().minCount() > 1);
        for (int i = 0; i < StepOrder.LIVE_STEPS; i++) {
            var batch = ResolvedBatch.allocate(device::allocateHost, slices.size(), maxBags, maxIds, zeros);
            steps.add(new Buffers(
                    batch,
                    DeviceBatch.of(batch, device),
                    RowList.allocate(device::allocateHost, slices.size(), maxIds),
                    device.allocateHost(countsUses ? (long) maxIds * Integer.BYTES : 0),
                    new AtomicBoolean(),
                    new AtomicReferenceArray<>(slices.size())));
        }
        workspace = Deduplicator.Workspace.allocate(device::allocateHost, maxIds);
        for (int table = 0; table < slices.size(); table++) {
            if (!slices.get(table).isCached()) {
                inMemory.put(table, new MemoryTable(slices.get(table), device));
            }
        }
        tiers = inMemory.size() == slices.size()
                ? Optional.empty()
                : Optional.of(new Tiers(device, layout, setup.backing().get(), maxIds, setup.counters()));
        ids = new IdMaps(device, layout, setup.device() == 0, maxIds, setup.counters());
        transfers = new RowTransfers(
                device,
                setup,
                inMemory,
                tiers,
                ids,
                step -> buffersOf(step).batch().distinct());
    }

    public Optional<Tiers> tiers() {
        return tiers;
    }

    public RowTransfers transfers() {
        return transfers;
    }

    /**
     * P: combine, map and deduplicate the ids, bring each row to an address, and make those that were never written. In
     * memory, a row that step i made is still unwritten when P(i+1) runs, and is made again with the same bits.
     *
     * @param turn the number of the training step, from 1, or 0 if the step only scores
     */
    public List<Op> prefetch(long step, long turn, InputLists lists, int examples) {
        Buffers rows = buffersOf(step);
        var deduplicator = new Deduplicator(layout, gradients.share(), rows.batch(), examples, workspace);
        List<Op> ops = new ArrayList<>();
        ops.add(new Op.Combine(
                lists, examples * layout.features().size(), rows.batch().bags()));
        ops.add(new Op.Host("partition", () -> {
            rows.learns().set(turn > 0);
            deduplicator.partition();
        }));
        ops.add(new Op.Host("resolve", layout.tables().size(), table -> {
            ids.map(step, turn, table, rows.batch(), examples);
            deduplicator.run(table, rows.uses());
            resolve(step, table);
            ids.resolveEvicted(step, table, rows.batch());
        }));
        ops.add(new UseLister(layout, gradients, rows.batch(), examples, workspace).op());
        tiers.ifPresent(cached -> ops.addAll(cached.fetch(rows.unwritten(), turn)));
        ops.add(new Op.InitRows(layout, seed, rows.unwritten()));
        ops.addAll(transfers.afterResolving(rows.batch().distinct(), rows.unwritten(), turn > 0));
        ops.addAll(rows.onDevice().upload());
        return ops;
    }

    /** Has L2 read the rows of a later batch. It maps no id, so it changes no result. */
    public List<Op> readAhead(InputLists lists) {
        return tiers.map(cached -> List.of(
                        new Op.Host(
                                "hint",
                                layout.features().size(),
                                feature -> hint(cached, feature, lists.entry(feature))),
                        cached.readAhead()))
                .orElse(List.of());
    }

    /** The step's rows, as they will be once its P has run. */
    public StepRows rowsOf(long step) {
        DeviceBatch onDevice = buffersOf(step).onDevice();
        List<Op> beforeUpdate = handOver(step);
        if (tiers.isPresent()) {
            beforeUpdate.addAll(onDevice.uploadAddresses());
        }
        return new StepRows(
                layout,
                onDevice.batch(),
                replicaSums,
                seed,
                (lastTurn, learns) -> beforeLookup(step, lastTurn, learns),
                beforeUpdate,
                new Op.Host("mark written", layout.tables().size(), table -> markWritten(step, table)),
                release(step));
    }

    public List<Op> writeBack(long step) {
        return tiers.map(cached -> List.of(cached.writeBack(step))).orElse(List.of());
    }

    /** It reads only what never changes, so any thread may call it. */
    private List<Op> beforeLookup(long step, long lastTurn, boolean learns) {
        Buffers rows = buffersOf(step);
        List<Op> ops = new ArrayList<>();
        if (!ids.isEmpty()) {
            ops.add(new Op.InitRows(layout, seed, ids.evicted(step)));
        }
        if (hasExact) {
            ops.add(new Op.AdmitRows(layout, seed, rows.onDevice().batch().distinct(), rows.uses(), lastTurn, learns));
        }
        return ops;
    }

    /** An id map and an id's usage are saved with the rows, so where they changed, those count as written. */
    private List<Op> release(long step) {
        List<Op> ops = handOver(step);
        if (!ids.isEmpty() || hasExact) {
            ops.add(new Op.Host("mark written", layout.tables().size(), table -> {
                if (layout.tables().get(table).table().isExact()
                        ? buffersOf(step).learns().get()
                        : ids.changed(step, table)) {
                    markWritten(step, table);
                }
            }));
        }
        return ops;
    }

    private List<Op> handOver(long step) {
        List<Op> ops = new ArrayList<>();
        tiers.ifPresent(cached -> {
            ops.add(cached.unlock(step));
            ops.addAll(cached.handOver(step, buffersOf(step).batch().distinct()));
        });
        return ops;
    }

    private void resolve(long step, int table) {
        Buffers rows = buffersOf(step);
        MemoryTable memory = inMemory.get(table);
        if (memory == null) {
            tiers.orElseThrow().resolve(step, table, rows.batch().distinct());
        } else {
            rows.unmarked().set(table, memory.resolve(table, rows.batch().distinct(), rows.unwritten()));
        }
    }

    private void markWritten(long step, int table) {
        RowList distinct = buffersOf(step).batch().distinct();
        ids.markChanged(table, distinct.rows().address(), distinct.start(table), distinct.end(table));
        MemoryTable memory = inMemory.get(table);
        if (memory == null) {
            tiers.orElseThrow().markDirty(step, table, distinct);
        } else {
            memory.markWritten(
                    buffersOf(step).unmarked().get(table),
                    distinct.rows().address(),
                    distinct.start(table),
                    distinct.end(table));
        }
    }

    private void hint(Tiers cached, int feature, InputLists.Entry list) {
        int table = layout.features().get(feature).table();
        for (int i = 0; i < list.form().ids() && layout.tables().get(table).isCached(); i++) {
            long row = ids.peek(table, list.id(i));
            if (row != IdMap.NO_ROW) {
                cached.hint(table, row);
            }
        }
    }

    private Buffers buffersOf(long step) {
        return steps.get(Math.floorMod(step, StepOrder.LIVE_STEPS));
    }
}
