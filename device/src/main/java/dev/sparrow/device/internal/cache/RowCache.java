package dev.sparrow.device.internal.cache;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.function.LongFunction;

/**
 * L1 of one table slice. Its lines and records lie on the device, and only operations touch them. This is its header, in host memory,
 * through which those and the host tell each other what they need. {@code cache.cuh} has the same layout.
 *
 * <p>The time of a line is the last step that uses it, and it is locked until that step's locks go. So taking a lock is one store, dropping
 * all of a step's is one more, and none can leak.
 *
 * <p>A dirty line that no step has used since a snapshot is owed to that snapshot. It goes down before it is used or evicted, or
 * when an {@link Op.ListOwed} comes to it.
 */
public final class RowCache {
    /** Added to a row that goes down: its record is from before the last snapshot. No row is as large. */
    public static final long OWED = TableSpec.EXACT_ROWS;

    static final int HEADER_BYTES = 2 * CacheDirectory.HEADER_BYTES;

    /** The ints behind the directory's header. */
    private static final int TABLE = 0;

    private static final int HOLDS_ALL = 1;
    private static final int OWES = 2;
    private static final int SNAPSHOT_STEP = 3;
    private static final int DRAINED = 4;
    private static final int OWED_QUOTA = 5;
    private static final int HITS = 6;
    private static final int CARRIED = 7;
    private static final int KNOWN_NEW = 8;

    private final int table;
    private final int recordBytes;
    private final CacheDirectory lines;
    private final long fields;

    RowCache(long header, int table, TableSlice slice, LongFunction<Buffer> onDevice) {
        this.table = table;
        recordBytes = slice.recordBytes();
        lines = new CacheDirectory(
                slice.cacheRows(), recordBytes, onDevice, slice.table().isExact());
        lines.describeAt(header);
        fields = header + CacheDirectory.HEADER_BYTES;
        Memory.setInt(fields, TABLE, table);
        setHoldsAll(slice.table().isExact());
    }

    /** Its place in the shard. */
    public int table() {
        return table;
    }

    public int recordBytes() {
        return recordBytes;
    }

    /** For the CPU's kernels. */
    public CacheDirectory lines() {
        return lines;
    }

    /** Whether no row has left it, or come past it. Until then, a row that misses is new, and is not looked for below. */
    public boolean holdsAll() {
        return Memory.intAt(fields, HOLDS_ALL) != 0;
    }

    public void setHoldsAll(boolean holdsAll) {
        Memory.setInt(fields, HOLDS_ALL, holdsAll ? 1 : 0);
    }

    public void beginSnapshot(int lastStep) {
        Memory.setInt(fields, SNAPSHOT_STEP, lastStep);
        Memory.setInt(fields, OWES, 1);
        Memory.setInt(fields, DRAINED, 0);
    }

    public boolean owes() {
        return Memory.intAt(fields, OWES) != 0;
    }

    /** The last step that the snapshot includes. */
    public int snapshotStep() {
        return Memory.intAt(fields, SNAPSHOT_STEP);
    }

    /** The lines before this one owe nothing. */
    public int drained() {
        return Memory.intAt(fields, DRAINED);
    }

    public void setDrained(int line) {
        Memory.setInt(fields, DRAINED, line);
        Memory.setInt(fields, OWES, owes() && line < lines.lines() ? 1 : 0);
    }

    /** How many lines an {@link Op.ListOwed} may list. */
    public int owedQuota() {
        return Memory.intAt(fields, OWED_QUOTA);
    }

    public void setOwedQuota(int count) {
        Memory.setInt(fields, OWED_QUOTA, count);
    }

    /**
     * What an {@link Op.LockRows} found.
     *
     * @param carried the rows that were in the pad of the step before
     * @param knownNew the misses that need not be looked for below. They lie among the wanted rows, outside the table's range
     */
    public record Outcome(int hits, int carried, int knownNew) {}

    public Outcome outcome() {
        return new Outcome(Memory.intAt(fields, HITS), Memory.intAt(fields, CARRIED), Memory.intAt(fields, KNOWN_NEW));
    }

    public void setOutcome(Outcome outcome) {
        Memory.setInt(fields, HITS, outcome.hits());
        Memory.setInt(fields, CARRIED, outcome.carried());
        Memory.setInt(fields, KNOWN_NEW, outcome.knownNew());
    }
}
