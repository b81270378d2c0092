package dev.sparrow.embedding.internal.cache;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cache.CacheDirectory;
import dev.sparrow.device.internal.cache.Lookahead;
import dev.sparrow.device.internal.cache.RowCache;
import dev.sparrow.device.internal.cache.RowCaches;
import dev.sparrow.device.internal.cache.ScratchPad;
import dev.sparrow.device.internal.cache.Traffic;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.pipeline.StepOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * The tables of a shard that are on SSD, as the operations that carry out rules 4 to 6 of {@link StepOrder}. The device works on L1, and
 * the host sees only the rows that miss it or leave it. Methods that return operations only describe work, so any thread may call them.
 */
public final class Tiers {
    /** A checkpoint may still be taken before the steps that are prefetched, and needs the ids that were alive then. */
    private static final int TURNS_UNDER_WAY = StepOrder.LIVE_STEPS + 1;

    private final ShardLayout layout;
    private final Counters counters;
    private final RowCaches caches;
    private final List<ScratchPad> pads = new ArrayList<>();
    private final Traffic traffic;
    private final Buffer workspace;

    /** An int for each wanted row. */
    private final Buffer found;

    private final HostTier below;
    private final ReadAhead readAhead;

    /** The last step whose pad was written back. */
    private long lastEnded = -1;

    /**
     * @param distinct the lists of rows that the steps take in turn
     * @param workspace is that of their {@link Op.Resolve}
     */
    public Tiers(
            Device device,
            ShardLayout layout,
            List<RowList> distinct,
            Buffer workspace,
            Backing backing,
            int maxIds,
            Counters counters) {
        this.layout = layout;
        this.workspace = workspace;
        this.counters = counters;
        int tables = layout.tables().size();
        caches = RowCaches.allocate(device::allocate, device::allocateHost, layout.tables());
        int largestRecord =
                caches.all().stream().mapToInt(RowCache::recordBytes).max().orElseThrow();
        traffic = Traffic.allocate(device::allocate, device::allocateHost, tables, maxIds, largestRecord);
        found = device.allocateHost((long) maxIds * Integer.BYTES);
        for (RowList rows : distinct) {
            pads.add(ScratchPad.allocate(device::allocate, device::allocateHost, rows, tables, maxIds, largestRecord));
        }
        below = new HostTier(device, layout, backing, maxIds, counters);
        var lookahead = Lookahead.allocate(device::allocateHost, layout, caches, maxIds);
        readAhead = new ReadAhead(new Op.ListMissing(caches, lookahead, workspace), below);
    }

    /** In P: locks each table's hits, and looks for its other rows in the pad of the step before. */
    public Op lock(long step) {
        return new Op.LockRows(caches, step, pad(step), pad(step - 1), traffic, workspace);
    }

    /** The rest of P: evicted rows go down, wanted ones come up, and those never written join {@code unwritten}. A step that only scores has the turn 0. */
    public List<Op> fetch(long step, RowList unwritten, long turn) {
        return List.of(
                new Op.MoveRows(layout.tables(), traffic.evicted()),
                new Op.Wait("fetch", () -> {
                    below.expire(turn - TURNS_UNDER_WAY);
                    return below.exchange(
                            traffic.wanted().from(), found, traffic.evicted().moved());
                }),
                new Op.Host(
                        "sort arrivals",
                        caches.all().size(),
                        part -> sortArrivals(caches.all().get(part), pad(step), unwritten)),
                new Op.MoveRows(layout.tables(), traffic.wanted()));
    }

    public Op unlock(long step) {
        return new Op.Unlock(caches, step);
    }

    /**
     * As a step ends, its residents that the next step uses move to the places that P gave them. They are copied only
     * now, since F may have started one of them afresh.
     */
    public List<Op> handOver(long step) {
        return List.of(
                new Op.MoveRows(layout.tables(), traffic.carried()), new Op.Redirect(caches, pad(step), traffic));
    }

    public Op markDirty(long step, List<Integer> tables) {
        return new Op.MarkDirty(tables, pad(step));
    }

    /** Empties the pad of a step that has ended. */
    public Op writeBack(long step) {
        return new Op.Wait("write back", () -> {
            lastEnded = step;
            HostEvent written = writeDirty(pad(step));
            pad(step).residents().clear();
            return written;
        });
    }

    public ReadAhead readAhead() {
        return readAhead;
    }

    /** Replaces the rows of a block, which {@code listed} names too. {@code saved} rows belong in no snapshot. */
    public List<Op> write(int table, RowBlock block, RowList listed, boolean saved) {
        return List.of(new Op.DropRows(caches, listed), new Op.Wait("write", () -> below.write(table, block, saved)));
    }

    /**
     * Between two steps. Only the rows of the steps that are prefetched go down now, since those steps will not look at them again
     * before they change them. The rest follow with {@link #drain}.
     */
    public List<Op> beginSnapshot(List<Long> prefetched) {
        List<Op> ops = new ArrayList<>();
        pads.forEach(pad -> ops.add(new Op.Wait("flush pad", () -> writeDirty(pad))));
        for (long step : prefetched) {
            ops.add(new Op.ListDirty(caches, pad(step), traffic));
            ops.add(new Op.MoveRows(layout.tables(), traffic.evicted()));
            ops.add(new Op.Wait(
                    "flush lines", () -> below.write(traffic.evicted().moved())));
        }
        ops.add(new Op.Wait("begin snapshot", () -> {
            caches.all().forEach(cache -> cache.beginSnapshot((int) lastEnded));
            return below.beginSnapshot();
        }));
        return ops;
    }

    /** At any time: brings a few more of the snapshot's rows towards the store, by way of this room. After the last, it hands the snapshot over. */
    public List<Op> drain(RowMoves moves, Buffer room, Consumer<RowStore.Snapshot> onWhole) {
        return List.of(
                new Op.Host("choose a cache", () -> {
                    moves.from().clear();
                    caches.all().forEach(cache -> cache.setOwedQuota(0));
                    caches.all().stream()
                            .filter(RowCache::owes)
                            .findFirst()
                            .ifPresent(cache -> cache.setOwedQuota(
                                    (int) Math.min(RowBlock.MAX_ROWS, room.bytes() / cache.recordBytes())));
                }),
                new Op.ListOwed(caches, moves, room),
                new Op.MoveRows(layout.tables(), moves),
                new Op.Wait(
                        "drain",
                        () -> caches.all().stream().anyMatch(cache -> cache.owedQuota() > 0)
                                ? below.write(moves.moved())
                                : below.drain(onWhole)));
    }

    /** The lines and pad slots that steps up to this one still hold. No operation may be running, and the device is no GPU. */
    public long held(long lastStep) {
        int locked = caches.lockingSteps(lastStep);
        long held = 0;
        for (RowCache cache : caches.all()) {
            held += LongStream.range(0, cache.lines().lines())
                    .map(cache.lines()::line)
                    .filter(line -> !CacheDirectory.isEmpty(line) && CacheDirectory.age(line, (int) lastStep) < locked)
                    .count();
            held += pads.stream()
                    .mapToLong(pad -> pad.residents().count(cache.table()))
                    .sum();
        }
        return held;
    }

    /** Once the wanted rows have been read: lists those that have to be made, and keeps those that have to move to a line. */
    private void sortArrivals(RowCache cache, ScratchPad pad, RowList unwritten) {
        int table = cache.table();
        RowCache.Outcome outcome = cache.outcome();
        RowMoves wanted = traffic.wanted();
        int start = wanted.from().start(table);
        int made = start;
        int moving = start;
        for (int newEnd = start + outcome.knownNew(); made < newEnd; made++) {
            unwritten.set(made, wanted.from().row(made), wanted.target(made));
        }
        for (int entry = start; entry < wanted.from().end(table); entry++) {
            long row = wanted.from().row(entry);
            if (Memory.intAt(found.address(), entry) == 0) {
                unwritten.set(made++, row, wanted.target(entry));
            } else if (wanted.from().address(entry) != wanted.target(entry)) {
                wanted.set(moving++, row, wanted.from().address(entry), wanted.target(entry));
            }
        }
        unwritten.setRange(table, start, made);
        wanted.from().setRange(table, start, moving);
        counters.add(Count.L1_HITS, outcome.hits());
        counters.add(Count.SCRATCH_PAD_HITS, outcome.carried());
        counters.add(Count.CONFLICT_MISSES, pad.residents().count(table));
        counters.add(Count.NEW_ROWS, made - start);
    }

    /** No P is under way, so its list of wanted rows is free. */
    private HostEvent writeDirty(ScratchPad pad) {
        RowList dirty = traffic.wanted().from();
        caches.all().forEach(cache -> pad.listDirty(cache.table(), dirty));
        return below.write(dirty);
    }

    private ScratchPad pad(long step) {
        return pads.get(Math.floorMod(step, pads.size()));
    }
}
