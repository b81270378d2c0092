package dev.sparrow.embedding.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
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

    /** In P: locks the table's hits, and looks for its other rows in the pad of the step before. */
    public void resolve(long step, int table, RowList distinct) {
        cache(table).resolve((int) step, (int) (step + 1 - unlocked), distinct, pad(step), pad(step - 1));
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

    /** Lists the next dirty lines of a table, for {@link #write} once they have been moved into the block. */
    public void listDirty(int table, RowBlock block, RowMoves moves) {
        cache(table).listDirty(block, moves);
    }

    public void drop(int table, long row) {
        cache(table).drop(row);
    }

    public Op write(int table, RowBlock block) {
        return new Op.Wait("write", () -> below.write(table, block));
    }

    /** After L1 has been flushed. A step that is prefetched may have updates of the one before in its pad. */
    public List<Op> beginListing() {
        List<Op> ops = new ArrayList<>();
        pads.forEach(pad -> ops.add(new Op.Wait("flush pad", () -> writeDirty(pad))));
        ops.add(new Op.Wait("flush L2", below::beginListing));
        return ops;
    }

    public void list(int table, boolean changedOnly, RowBlock block) {
        below.list(table, changedOnly, block);
    }

    public void endListing() {
        below.endListing();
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
