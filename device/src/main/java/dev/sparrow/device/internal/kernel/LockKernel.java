package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cache.CacheDirectory;
import dev.sparrow.device.internal.cache.RowCache;
import dev.sparrow.device.internal.cache.ScratchPad;
import dev.sparrow.device.internal.cache.Traffic;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** An {@link Op.LockRows} for one cache. */
final class LockKernel {
    private final Op.LockRows op;
    private final RowCache cache;
    private final CacheDirectory lines;
    private final ScratchPad pad;
    private final RowList distinct;
    private final int step;
    private final int start;
    private final int end;
    private final boolean owes;
    private final int snapshotStep;
    private final Evictions evictions;

    /** An int for each entry. The slots that find the residents of the step before lie behind them. */
    private final long misses;

    private LockKernel(Op.LockRows op, RowCache cache) {
        this.op = op;
        this.cache = cache;
        lines = cache.lines();
        pad = op.pad();
        distinct = pad.distinct();
        step = (int) op.step();
        start = distinct.start(cache.table());
        end = distinct.end(cache.table());
        owes = cache.owes();
        snapshotStep = cache.snapshotStep();
        evictions = new Evictions(cache, op.traffic(), start);
        misses = op.workspace().address();
    }

    static Task task(Op.LockRows op) {
        List<RowCache> caches = op.caches().all();
        return new Task(caches.size(), (part, _) -> new LockKernel(op, caches.get(part)).run());
    }

    private void run() {
        while (lines.isCrowdedBy(end - start)) {
            grow();
        }
        // Hits are locked before any victim is picked, or a miss could evict a row that this very step uses.
        placeMisses(lockHits());
        evictions.finish();
    }

    /** The step before may not have ended, and still has to mark its rows. */
    private void grow() {
        LongUnaryOperator moved = lines.grow();
        cache.setDrained(0);
        ScratchPad before = op.before();
        RowList earlier = before.distinct();
        for (int entry = earlier.start(cache.table()); entry < earlier.end(cache.table()); entry++) {
            Memory.setLong(before.stateOfEntry().address(), entry, moved.applyAsLong(before.stateOf(entry)));
        }
    }

    /** Lists the entries that miss, and returns where they end. */
    private int lockHits() {
        // So tight a loop has many cache misses under way at once. Its stores keep the JIT from dropping the loads.
        for (int entry = start; entry < end; entry++) {
            long set = lines.setOf(distinct.row(entry));
            distinct.setAddress(entry, set);
            Memory.setInt(misses, entry, Memory.intAt(set, 0) | Memory.intAt(CacheDirectory.state(set), 0));
        }
        int next = start;
        for (int entry = start; entry < end; entry++) {
            long line = lines.find(distinct.address(entry), distinct.row(entry));
            if (line == CacheDirectory.NONE) {
                Memory.setInt(misses, next++, entry);
            } else {
                if (isOwed(line)) {
                    evictions.add(line, true);
                }
                CacheDirectory.use(line, step);
                pad.place(entry, lines.record(line), CacheDirectory.state(line));
            }
        }
        return next;
    }

    private void placeMisses(int missesEnd) {
        Traffic traffic = op.traffic();
        int table = cache.table();
        int locked = op.caches().lockingSteps(op.step());
        var earlier = new Residents(op.before(), table, misses + (long) op.maxIds() * Integer.BYTES);
        boolean missesAreNew = cache.holdsAll();
        boolean holdsAll = missesAreNew;
        int wanted = start;
        int carried = start;
        int residents = start;
        for (int miss = start; miss < missesEnd; miss++) {
            int entry = Memory.intAt(misses, miss);
            long row = distinct.row(entry);
            long slot = pad.slots().address() + traffic.offsetOf(start, miss, cache.recordBytes());
            long line = lines.victim(row, step, locked);
            holdsAll = holdsAll && line != CacheDirectory.NONE && CacheDirectory.isEmpty(line);
            if (line == CacheDirectory.NONE) {
                pad.setResident(residents, row, slot, entry);
                pad.place(entry, slot, pad.residentState(residents++));
            } else {
                if (CacheDirectory.has(line, CacheDirectory.DIRTY)) {
                    evictions.add(line, isOwed(line));
                }
                lines.assign(line, row, step);
                pad.place(entry, lines.record(line), CacheDirectory.state(line));
            }
            int resident = earlier.find(row);
            if (resident == Residents.NONE) {
                traffic.wanted().set(wanted++, row, slot, distinct.address(entry));
            } else {
                Memory.setLong(traffic.carriedStates().address(), carried, pad.stateOf(entry));
                traffic.carried()
                        .set(carried++, resident, op.before().residents().address(resident), distinct.address(entry));
            }
        }
        traffic.wanted().from().setRange(table, start, missesAreNew ? start : wanted);
        traffic.carried().from().setRange(table, start, carried);
        pad.residents().setRange(table, start, residents);
        cache.setHoldsAll(holdsAll);
        cache.setOutcome(new RowCache.Outcome(end - missesEnd, carried - start, missesAreNew ? wanted - start : 0));
    }

    private boolean isOwed(long line) {
        return owes && Evictions.isOwed(line, snapshotStep);
    }
}
