package dev.sparrow.embedding.internal.table;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.cache.Backing;
import dev.sparrow.embedding.internal.cache.Tiers;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.pipeline.StepOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Knows where each row of one shard is: its id maps, its tables in memory, and its caches and pads. Its methods only describe
 * work, which is safe in the order that {@link StepOrder} gives. For one thread.
 */
public final class RowResolver {
    /** They are the same for all steps that use one set of lists. */
    private record Marks(List<Op> afterUpdate, List<Op> afterRelease) {}

    private final ShardLayout layout;
    private final long seed;
    private final boolean hasExact;
    private final Gradients gradients;
    private final ReplicaSums replicaSums;

    /** Tables are known by their place in the shard. */
    private final Map<Integer, TableMemory> inMemory = new TreeMap<>();

    private final List<Integer> onSsd;

    private final Optional<Tiers> tiers;
    private final IdMaps ids;
    private final List<StepLists> steps = new ArrayList<>();
    private final List<Marks> marks = new ArrayList<>();
    private final BatchIntake intake;
    private final Buffer workspace;
    private final RowTransfers transfers;

    public RowResolver(Device device, ShardSetup setup, Gradients gradients, ReplicaSums replicaSums) {
        this.gradients = gradients;
        this.replicaSums = replicaSums;
        layout = setup.layout();
        seed = setup.seed();
        int maxIds = setup.maxIds();
        List<TableSlice> slices = layout.tables();
        Buffer zeros = device.allocate((long) TableSpec.MAX_DIM * Float.BYTES);
        Buffer pieceSums = device.allocate(
                device.sharesHostMemory() ? 0 : ResolvedBatch.pieceSumBytes(maxIds, layout.widestDim()));
        hasExact = slices.stream().anyMatch(slice -> slice.table().isExact());
        for (int i = 0; i < StepOrder.LIVE_STEPS; i++) {
            steps.add(StepLists.allocate(device, setup, zeros, pieceSums));
        }
        workspace = device.allocate(Op.Resolve.workspaceBytes(maxIds));
        for (int table : placesOf(slices, slice -> !slice.isCached())) {
            inMemory.put(table, TableMemory.allocate(device::allocate, slices.get(table), device.sharesHostMemory()));
        }
        onSsd = placesOf(slices, TableSlice::isCached);
        tiers = onSsd.isEmpty()
                ? Optional.empty()
                : Optional.of(new Tiers(
                        device,
                        layout,
                        steps.stream().map(lists -> lists.batch().distinct()).toList(),
                        workspace,
                        setup.backing().get(),
                        maxIds,
                        setup.counters()));
        ids = new IdMaps(device, layout, setup.device() == 0, maxIds, setup.counters());
        intake = new BatchIntake(device, setup, ids);
        transfers = new RowTransfers(device, setup, inMemory, tiers, ids, this::listsOf);
        // These save an id map or an id's usage with their rows. A step that learns changes them even with no update.
        List<Integer> withIdState = placesOf(
                slices, slice -> slice.table().isExact() || slice.table().isCollisionFree());
        for (int slot = 0; slot < StepOrder.LIVE_STEPS; slot++) {
            marks.add(new Marks(markWritten(slot, _ -> true), markWritten(slot, withIdState::contains)));
        }
    }

    /** For a shard that is the only one, and whose tables are all in memory and none replicated. */
    public static RowResolver alone(Device device, ShardLayout layout, BatchFormat format, Matrix gradients) {
        Supplier<Backing> noStore = () -> {
            throw new IllegalStateException("The tables are in memory");
        };
        return new RowResolver(
                device,
                new ShardSetup(new Topology(List.of(layout), format), 0, 1, noStore, new Counters()),
                new Gradients(0, gradients, gradients),
                new ReplicaSums(layout, format.maxIds(), device.allocate(0)));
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
        StepLists rows = listsOf(step);
        List<Op> ops = new ArrayList<>(intake.combine(step, turn, lists, examples, rows.batch()));
        ops.add(new Op.Resolve(
                layout,
                inMemory,
                examples,
                turn > 0,
                gradients,
                rows.batch(),
                rows.unwritten().onDevice(),
                rows.unmarked(),
                rows.uses(),
                workspace));
        tiers.ifPresent(cached -> ops.add(cached.lock(step)));
        ops.addAll(rows.distinct().download(ids.tables()));
        ops.addAll(intake.resolveEvicted(step, rows.batch(), rows.distinct().onHost()));
        tiers.ifPresent(cached -> ops.addAll(cached.fetch(step, rows.unwritten().onHost(), turn)));
        ops.addAll(rows.unwritten().upload(onSsd));
        ops.add(new Op.InitRows(layout, seed, rows.unwritten().onDevice()));
        ops.addAll(transfers.afterResolving(rows, turn > 0));
        return ops;
    }

    /** Has L2 read the rows of a later batch. It maps no id, so it changes no result. */
    public List<Op> readAhead(InputLists lists) {
        return tiers.map(cached -> cached.readAhead().opsFor(lists, ids::peek)).orElse(List.of());
    }

    /** The step's rows, as they will be once its P has run. */
    public StepRows rowsOf(long step) {
        return new StepRows(
                layout,
                listsOf(step).batch(),
                replicaSums,
                seed,
                (lastTurn, learns) -> beforeLookup(step, lastTurn, learns),
                handOver(step),
                marks.get(slotOf(step)).afterUpdate(),
                marks.get(slotOf(step)).afterRelease());
    }

    public List<Op> writeBack(long step) {
        return tiers.map(cached -> List.of(cached.writeBack(step))).orElse(List.of());
    }

    /** It reads only what never changes, so any thread may call it. */
    private List<Op> beforeLookup(long step, long lastTurn, boolean learns) {
        StepLists rows = listsOf(step);
        List<Op> ops = new ArrayList<>();
        if (!ids.tables().isEmpty()) {
            ops.add(new Op.InitRows(layout, seed, ids.evicted(step)));
        }
        if (hasExact) {
            ops.add(new Op.AdmitRows(layout, seed, rows.batch().distinct(), rows.uses(), lastTurn, learns));
        }
        return ops;
    }

    private List<Op> handOver(long step) {
        List<Op> ops = new ArrayList<>();
        tiers.ifPresent(cached -> {
            ops.add(cached.unlock(step));
            ops.addAll(cached.handOver(step));
        });
        return ops;
    }

    /** The device marks the rows in its memory and the lines of its caches, and the host the owners in its maps. */
    private List<Op> markWritten(long step, Predicate<Integer> chosen) {
        StepLists rows = listsOf(step);
        List<Op> ops = new ArrayList<>();
        List<Integer> mapped = ids.tables();
        if (!mapped.isEmpty()) {
            ops.add(new Op.Host(
                    "mark owners",
                    mapped.size(),
                    part -> markOwners(mapped.get(part), rows.distinct().onHost())));
        }
        List<Integer> cached = onSsd.stream().filter(chosen).toList();
        if (!cached.isEmpty()) {
            ops.add(tiers.orElseThrow().markDirty(step, cached));
        }
        Map<Integer, TableMemory> whole = new TreeMap<>(inMemory);
        whole.keySet().removeIf(chosen.negate());
        if (!whole.isEmpty()) {
            ops.add(new Op.MarkRows(whole, rows.unmarked(), true));
        }
        return List.copyOf(ops);
    }

    private void markOwners(int table, RowList distinct) {
        ids.markChanged(table, distinct.rows().address(), distinct.start(table), distinct.end(table));
    }

    private static List<Integer> placesOf(List<TableSlice> slices, Predicate<TableSlice> wanted) {
        return IntStream.range(0, slices.size())
                .filter(table -> wanted.test(slices.get(table)))
                .boxed()
                .toList();
    }

    private StepLists listsOf(long step) {
        return steps.get(slotOf(step));
    }

    private static int slotOf(long step) {
        return Math.floorMod(step, StepOrder.LIVE_STEPS);
    }
}
