package dev.sparrow.embedding.internal.table;

import dev.sparrow.config.internal.Eviction;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.RowSource;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.function.LongFunction;

/**
 * Which id has each row of a collision-free table slice. A row's owner is two longs: the id, and its use, which is the
 * last training step that used it and a count of its uses. A row is free while its use is 0, and is never freed again.
 */
final class IdMap {
    static final long NO_ROW = RowSource.NO_ROW;
    private static final int COUNT_BITS = 24;
    private static final long MAX_COUNT = (1L << COUNT_BITS) - 1;

    /**
     * What the mapping of one step did.
     *
     * @param touched each row whose owner it changed; {@code before} has that owner as it was
     * @param evicted the rows that start afresh, each with the place in the batch of the id that took it
     */
    record Changes(RowList touched, Buffer before, RowList evicted) {
        static Changes allocate(LongFunction<Buffer> memory, int tables, long maxIds) {
            return new Changes(
                    RowList.allocate(memory, tables, maxIds),
                    memory.apply(maxIds * RowBlock.OWNER_BYTES),
                    RowList.allocate(memory, tables, maxIds));
        }
    }

    private final int table;
    private final TableSlice slice;
    private final long owners;
    private final long bucketRows;
    private final int probes;
    private final Counters counters;

    IdMap(Device device, int table, TableSlice slice, Counters counters) {
        this.table = table;
        this.slice = slice;
        this.counters = counters;
        owners = device.allocateHost(Math.multiplyExact(slice.rows(), RowBlock.OWNER_BYTES))
                .address();
        bucketRows = slice.table().bucketRows();
        probes = Rows.probes(slice.table());
    }

    long ownerOf(long row) {
        return owners + (row - slice.rowOffset()) * RowBlock.OWNER_BYTES;
    }

    /** The id's row, or {@link #NO_ROW}. It changes nothing. */
    long find(long id) {
        long row = Rows.home(slice.table(), id);
        for (int probe = 0; probe < probes && useOf(row) != 0; probe++, row = Rows.after(row, bucketRows)) {
            if (Memory.longAt(ownerOf(row), 0) == id) {
                return row;
            }
        }
        return NO_ROW;
    }

    /** Starts the changes of a step, whose entries for this table begin here. */
    void begin(Changes changes, int start) {
        changes.touched().setRange(table, start, start);
        changes.evicted().setRange(table, start, start);
    }

    /** Notes a use of the id in this training step, if it has a row. Returns that row. */
    long use(long id, long turn, Changes changes) {
        long row = find(id);
        if (row != NO_ROW) {
            own(row, id, turn, Math.min(MAX_COUNT, (useOf(row) & MAX_COUNT) + 1), changes);
        }
        return row;
    }

    /** Gives a row to an id that had none when the step began, unless all that it may take are in use. */
    long admit(long id, int place, long turn, Changes changes) {
        long row = use(id, turn, changes);
        if (row != NO_ROW) {
            return row;
        }
        row = victim(id, turn);
        if (row == NO_ROW) {
            counters.add(Count.COLLISIONS, 1);
            return NO_ROW;
        }
        if (useOf(row) != 0) {
            counters.add(Count.EVICTIONS, 1);
            changes.evicted().append(table, row, place);
        }
        own(row, id, turn, 1, changes);
        return row;
    }

    /** Takes a step's changes back or, called again, makes them once more. */
    void swap(Changes changes) {
        RowList touched = changes.touched();
        for (int entry = touched.start(table); entry < touched.end(table); entry++) {
            long kept = touched.address(entry);
            long owner = ownerOf(touched.row(entry));
            for (int word = 0; word < 2; word++) {
                long value = Memory.longAt(owner, word);
                Memory.setLong(owner, word, Memory.longAt(kept, word));
                Memory.setLong(kept, word, value);
            }
        }
    }

    /** The first free row, or else the one that the policy likes least among those that neither this step nor the one before uses. */
    private long victim(long id, long turn) {
        boolean byCount = slice.table().eviction() == Eviction.LEAST_FREQUENT;
        long victim = NO_ROW;
        long least = -1;
        long row = Rows.home(slice.table(), id);
        for (int probe = 0; probe < probes; probe++, row = Rows.after(row, bucketRows)) {
            long use = useOf(row);
            if (use == 0) {
                return row;
            }
            long worth = byCount ? Long.rotateRight(use, COUNT_BITS) : use;
            if (use >>> COUNT_BITS < turn - 1 && Long.compareUnsigned(worth, least) < 0) {
                least = worth;
                victim = row;
            }
        }
        return victim;
    }

    private void own(long row, long id, long turn, long count, Changes changes) {
        long owner = ownerOf(row);
        if (useOf(row) >>> COUNT_BITS != turn) {
            long kept = changes.before().address() + (long) changes.touched().end(table) * RowBlock.OWNER_BYTES;
            Memory.setLong(kept, 0, Memory.longAt(owner, 0));
            Memory.setLong(kept, 1, Memory.longAt(owner, 1));
            changes.touched().append(table, row, kept);
        }
        Memory.setLong(owner, 0, id);
        Memory.setLong(owner, 1, turn << COUNT_BITS | count);
    }

    private long useOf(long row) {
        return Memory.longAt(ownerOf(row), 1);
    }
}
