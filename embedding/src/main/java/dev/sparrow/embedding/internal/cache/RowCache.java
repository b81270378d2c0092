package dev.sparrow.embedding.internal.cache;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * L1 of one table slice. The time of a line is the last step that uses it, and it is locked until that step's locks
 * go. So taking a lock is one store, dropping all of a step's is one more, and none can leak.
 *
 * <p>A dirty line that no step has used since a snapshot is owed to that snapshot. It goes down before it is used or evicted, or
 * when {@link #listOwed} comes to it.
 */
final class RowCache {
    private final int table;
    private final int recordBytes;
    private final CacheDirectory lines;
    private final Traffic traffic;
    private final Counters counters;
    private long drained;
    private boolean owes;

    /** The last step that the snapshot includes. */
    private int snapshotStep;

    private int evicted;

    /** Whether no row has left it, or come past it. Until then, a row that misses is new, and is not looked for below. */
    private boolean holdsAll;

    /** Where the wanted rows end that are known to be new. */
    private int newEnd;

    /** The entries of the step that was resolved last. */
    private int lastStart;

    private int lastEnd;

    RowCache(Device device, int table, TableSlice slice, Traffic traffic, Counters counters) {
        this.table = table;
        this.traffic = traffic;
        this.counters = counters;
        recordBytes = slice.recordBytes();
        lines = new CacheDirectory(
                slice.cacheRows(),
                recordBytes,
                device::allocateHost,
                device::allocate,
                slice.table().isExact());
        holdsAll = slice.table().isExact();
    }

    /**
     * Gives each of the step's distinct rows a place, and notes the traffic that brings it there.
     *
     * @param locked how many steps hold locks, this one included
     */
    void resolve(int step, int locked, RowList distinct, ScratchPad pad, ScratchPad before) {
        int start = distinct.start(table);
        while (lines.isCrowdedBy(distinct.count(table))) {
            grow(before);
        }
        lastStart = start;
        lastEnd = distinct.end(table);
        boolean missesAreNew = holdsAll;
        // Hits are locked before any victim is picked, or a miss could evict a row that this very step uses.
        evicted = start;
        int missesEnd = lockHits(step, distinct, pad);
        counters.add(Count.L1_HITS, distinct.end(table) - missesEnd);

        var earlier = new Residents(before, table, traffic.hashSlots());
        int wanted = start;

        int carried = start;
        int residents = start;
        for (int miss = start; miss < missesEnd; miss++) {
            int entry = Memory.intAt(traffic.found().address(), miss);
            long row = distinct.row(entry);
            long slot = pad.firstSlot(start) + (long) (miss - start) * recordBytes;
            long line = lines.victim(row, step, locked);
            holdsAll = holdsAll && line != CacheDirectory.NONE && CacheDirectory.isEmpty(line);
            if (line == CacheDirectory.NONE) {
                pad.setResident(residents, row, slot, entry);
                place(distinct, pad, entry, slot, pad.residentState(residents++));
            } else {
                if (CacheDirectory.has(line, CacheDirectory.DIRTY)) {
                    sendDown(line, start, isOwed(line));
                }
                lines.assign(line, row, step);
                place(distinct, pad, entry, lines.record(line), CacheDirectory.state(line));
            }
            int resident = earlier.find(row);
            if (resident == Residents.NONE) {
                traffic.wanted().set(wanted++, row, slot, distinct.address(entry));
            } else {
                Memory.setLong(traffic.carriedStates().address(), carried, pad.stateOf(entry));
                traffic.carried()
                        .set(carried++, resident, before.residents().address(resident), distinct.address(entry));
            }
        }
        newEnd = missesAreNew ? wanted : start;
        traffic.wanted().from().setRange(table, start, missesAreNew ? start : wanted);
        traffic.evicted().from().setRange(table, start, evicted);
        traffic.carried().from().setRange(table, start, carried);
        pad.residents().setRange(table, start, residents);
        counters.add(Count.SCRATCH_PAD_HITS, carried - start);
        counters.add(Count.CONFLICT_MISSES, residents - start);
    }

    /** Once the wanted rows have been read: lists those that have to be made, and keeps those that have to move to a line. */
    void sortArrivals(RowList unwritten) {
        RowMoves wanted = traffic.wanted();
        int start = wanted.from().start(table);
        int made = start;
        int moving = start;
        for (; made < newEnd; made++) {
            unwritten.set(made, wanted.from().row(made), wanted.target(made));
        }
        for (int entry = start; entry < wanted.from().end(table); entry++) {
            long row = wanted.from().row(entry);
            if (Memory.intAt(traffic.found().address(), entry) == 0) {
                unwritten.set(made++, row, wanted.target(entry));
            } else if (wanted.from().address(entry) != wanted.target(entry)) {
                wanted.set(moving++, row, wanted.from().address(entry), wanted.target(entry));
            }
        }
        unwritten.setRange(table, start, made);
        wanted.from().setRange(table, start, moving);
        counters.add(Count.NEW_ROWS, made - start);
    }

    /** Points the ending step at the copies of its rows that the next step will read. */
    void redirect(RowList distinct, ScratchPad pad) {
        RowList carried = traffic.carried().from();
        for (int move = carried.start(table); move < carried.end(table); move++) {
            int resident = (int) carried.row(move);
            long state = Memory.longAt(traffic.carriedStates().address(), move);
            CacheDirectory.set(state, Memory.intAt(pad.residentState(resident), 0));
            Memory.setInt(pad.residentState(resident), 0, ScratchPad.GONE);
            place(distinct, pad, pad.entryOf(resident), traffic.carried().target(move), state);
        }
        carried.setCount(table, 0);
    }

    void markDirty(RowList distinct, ScratchPad pad) {
        for (int entry = distinct.start(table), end = distinct.end(table); entry < end; entry++) {
            CacheDirectory.set(pad.stateOf(entry), CacheDirectory.DIRTY);
        }
    }

    /** Whether the row may have to come from below. */
    boolean lacks(long row) {
        return !holdsAll && lines.find(row) == CacheDirectory.NONE;
    }

    /** Forgets a row that is being replaced in the tier below. */
    void drop(long row) {
        holdsAll = false;
        long line = lines.find(row);
        if (line != CacheDirectory.NONE) {
            lines.empty(line);
        }
    }

    /** Lists the dirty lines of a prefetched step as evicted, and takes them as clean. Their time no longer tells when they were written. */
    void listDirty(RowList distinct, ScratchPad pad) {
        int start = distinct.start(table);
        evicted = start;
        for (int entry = start; entry < distinct.end(table); entry++) {
            if ((Memory.intAt(pad.stateOf(entry), 0) & CacheDirectory.DIRTY) != 0) {
                sendDown(lines.find(distinct.row(entry)), start, false);
            }
        }
        traffic.evicted().from().setRange(table, start, evicted);
    }

    void beginSnapshot(int lastStep) {
        snapshotStep = lastStep;
        drained = 0;
        owes = true;
    }

    boolean owes() {
        return owes;
    }

    /** Lists the next owed lines as moves to this room, and takes them as clean. */
    void listOwed(RowMoves moves, Buffer room) {
        int count = 0;
        for (long most = Math.min(RowBlock.MAX_ROWS, room.bytes() / recordBytes);
                drained < lines.lines() && count < most;
                drained++) {
            long line = lines.line(drained);
            if (isOwed(line)) {
                CacheDirectory.clear(CacheDirectory.state(line), CacheDirectory.DIRTY);
                moves.set(
                        count,
                        CacheDirectory.key(line) + HostTier.OWED,
                        lines.record(line),
                        room.address() + (long) count * recordBytes);
                count++;
            }
        }
        moves.from().setRange(table, 0, count);
        owes = drained < lines.lines();
    }

    long lockedLines(int step, int locked) {
        return LongStream.range(0, lines.lines())
                .map(lines::line)
                .filter(line -> !CacheDirectory.isEmpty(line) && CacheDirectory.age(line, step) < locked)
                .count();
    }

    /** The step before may not have ended, and still has to mark its rows. */
    private void grow(ScratchPad before) {
        LongUnaryOperator moved = lines.grow();
        drained = 0;
        for (int entry = lastStart; entry < lastEnd; entry++) {
            before.setStateOf(entry, moved.applyAsLong(before.stateOf(entry)));
        }
    }

    /** Lists the entries that miss, in the place of {@code found}, and returns where they end. */
    private int lockHits(int step, RowList distinct, ScratchPad pad) {
        int start = distinct.start(table);
        int end = distinct.end(table);
        long misses = traffic.found().address();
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
                    sendDown(line, start, true);
                }
                CacheDirectory.use(line, step);
                place(distinct, pad, entry, lines.record(line), CacheDirectory.state(line));
            }
        }
        return next;
    }

    /** The time comes first: a step may be setting the flags of its own lines meanwhile. */
    private boolean isOwed(long line) {
        return owes
                && CacheDirectory.age(line, snapshotStep) <= Integer.MAX_VALUE
                && CacheDirectory.has(line, CacheDirectory.DIRTY);
    }

    private void sendDown(long line, int start, boolean owed) {
        int move = evicted++;
        CacheDirectory.clear(CacheDirectory.state(line), CacheDirectory.DIRTY);
        long target = traffic.evictedRecords().address()
                + (long) start * traffic.largestRecord()
                + (long) (move - start) * recordBytes;
        traffic.evicted().set(move, CacheDirectory.key(line) + (owed ? HostTier.OWED : 0), lines.record(line), target);
    }

    private static void place(RowList distinct, ScratchPad pad, int entry, long record, long state) {
        distinct.setAddress(entry, record);
        pad.setStateOf(entry, state);
    }
}
