package dev.sparrow.embedding.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.pipeline.StepOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The tables of a shard that are on SSD, as the operations that carry out rules 4 to 6 of {@link StepOrder}. Methods
 * that return operations only describe work, so any thread may call them.
 */
public final class Tiers {
    /** A checkpoint may still be taken before the steps that are prefetched, and needs the ids that were alive then. */
    private static final int TURNS_UNDER_WAY = StepOrder.LIVE_STEPS + 1;

    private final ShardLayout layout;
    private final int[] cached;
    private final Map<Integer, RowCache> caches = new HashMap<>();
    private final List<ScratchPad> pads = new ArrayList<>();
    private final Traffic traffic;
    private final HostTier below;

    /** The steps whose locks have gone. */
    private long unlocked;

    /** The place in {@link #cached} of the table whose owed lines go down next. */
    private int draining;

    public Tiers(Device device, ShardLayout layout, Backing backing, int maxIds, Counters counters) {
        this.layout = layout;
        List<TableSlice> slices = layout.tables();
        cached = IntStream.range(0, slices.size())
                .filter(table -> slices.get(table).isCached())
                .toArray();
        int largestRecord = Arrays.stream(cached)
                .map(table -> slices.get(table).recordBytes())
                .max()
                .orElseThrow();
        traffic = Traffic.allocate(device::allocateHost, slices.size(), maxIds, largestRecord);
        for (int i = 0; i < StepOrder.LIVE_STEPS; i++) {
            pads.add(new ScratchPad(device::allocateHost, slices.size(), maxIds, largestRecord));
        }
        for (int table : cached) {
            caches.put(table, new RowCache(device, table, slices.get(table), traffic, counters));
        }
        below = new HostTier(device, layout, backing, maxIds, counters);
    }

    /** In P: locks each table's hits, and looks for its other rows in the pad of the step before. */
    public Op resolve(long step, RowList distinct) {
        return forEachCache(
                "resolve",
                cache -> cache.resolve((int) step, (int) (step + 1 - unlocked), distinct, pad(step), pad(step - 1)));
    }

    /** The rest of P: evicted rows go down, wanted ones come up, and those never written join {@code unwritten}. A step that only scores has the turn 0. */
    public List<Op> fetch(RowList unwritten, long turn) {
        return List.of(
                new Op.MoveRows(layout.tables(), traffic.evicted()),
                new Op.Wait("fetch", () -> {
                    below.expire(turn - TURNS_UNDER_WAY);
                    return below.exchange(
                            traffic.wanted().from(),
                            traffic.found(),
                            traffic.evicted().moved());
                }),
                forEachCache("sort arrivals", cache -> cache.sortArrivals(unwritten)),
                new Op.MoveRows(layout.tables(), traffic.wanted()));
    }

    public Op unlock(long step) {
        return new Op.Host("unlock", () -> unlocked = step + 1);
    }

    /**
     * As a step ends, its residents that the next step uses move to the places that P gave them. They are copied only
     * now, since F may have started one of them afresh.
     */
    public List<Op> handOver(long step, RowList distinct) {
        return List.of(
                new Op.MoveRows(layout.tables(), traffic.carried()),
                forEachCache("redirect", cache -> cache.redirect(distinct, pad(step))));
    }

    public void markDirty(long step, int table, RowList distinct) {
        cache(table).markDirty(distinct, pad(step));
    }

    /** Empties the pad of a step that has ended. */
    public Op writeBack(long step) {
        return new Op.Wait("write back", () -> {
            HostEvent written = writeDirty(pad(step));
            Arrays.stream(cached).forEach(table -> pad(step).residents().setCount(table, 0));
            return written;
        });
    }

    /** Notes a row that a later step will use. It only peeks at L1. */
    public void hint(int table, long row) {
        if (cache(table).lacks(row)) {
            below.hint(table, row);
        }
    }

    public Op readAhead() {
        return new Op.Host("read ahead", below::readAhead);
    }

    public void drop(int table, long row) {
        cache(table).drop(row);
    }

    /** {@code saved} rows belong in no snapshot. */
    public Op write(int table, RowBlock block, boolean saved) {
        return new Op.Wait("write", () -> below.write(table, block, saved));
    }

    /**
     * Between two steps. Only the rows of the steps that are prefetched go down now, since those steps will not look at them again
     * before they change them. The rest follow with {@link #drain}.
     */
    public List<Op> beginSnapshot(Map<Long, RowList> prefetched) {
        List<Op> ops = new ArrayList<>();
        pads.forEach(pad -> ops.add(new Op.Wait("flush pad", () -> writeDirty(pad))));
        prefetched.forEach((step, distinct) -> {
            ops.add(forEachCache("list dirty", cache -> cache.listDirty(distinct, pad(step))));
            ops.add(new Op.MoveRows(layout.tables(), traffic.evicted()));
            ops.add(new Op.Wait(
                    "flush lines", () -> below.write(traffic.evicted().moved())));
        });
        ops.add(new Op.Wait("begin snapshot", () -> {
            caches.values().forEach(cache -> cache.beginSnapshot((int) (unlocked - 1)));
            draining = 0;
            return below.beginSnapshot();
        }));
        return ops;
    }

    /** At any time: brings a few more of the snapshot's rows towards the store, by way of this room. After the last, it hands the snapshot over. */
    public List<Op> drain(RowMoves moves, Buffer room, Consumer<RowStore.Snapshot> onWhole) {
        return List.of(
                new Op.Host("list owed", () -> {
                    moves.from().clear();
                    while (draining < cached.length && !cache(cached[draining]).owes()) {
                        draining++;
                    }
                    if (draining < cached.length) {
                        cache(cached[draining]).listOwed(moves, room);
                    }
                }),
                new Op.MoveRows(layout.tables(), moves),
                new Op.Wait(
                        "drain", () -> draining < cached.length ? below.write(moves.moved()) : below.drain(onWhole)));
    }

    /** The lines and pad slots that steps up to this one still hold. No operation may be running. */
    public long held(long lastStep) {
        return Arrays.stream(cached)
                .mapToLong(table -> cache(table).lockedLines((int) lastStep, (int) (lastStep + 1 - unlocked))
                        + pads.stream()
                                .mapToLong(pad -> pad.residents().count(table))
                                .sum())
                .sum();
    }

    /** No P is under way, so its list of wanted rows is free. */
    private HostEvent writeDirty(ScratchPad pad) {
        RowList dirty = traffic.wanted().from();
        Arrays.stream(cached).forEach(table -> pad.listDirty(table, dirty));
        return below.write(dirty);
    }

    private Op forEachCache(String name, Consumer<RowCache> work) {
        return new Op.Host(name, cached.length, part -> work.accept(cache(cached[part])));
    }

    private RowCache cache(int table) {
        return requireNonNull(caches.get(table));
    }

    private ScratchPad pad(long step) {
        return pads.get(Math.floorMod(step, StepOrder.LIVE_STEPS));
    }
}
