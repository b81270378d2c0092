package dev.sparrow.embedding.internal.cache;

import dev.sparrow.device.internal.cache.CacheDirectory;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.function.LongFunction;

/**
 * One stripe of L2: a write-back cache in front of one stripe of the store. For one thread at a time.
 *
 * <p>A line's key has no room for the table, so the table shifts the row, and is kept behind the record with its period. Two rows that come to the
 * same key take turns in one line.
 */
final class HostCache {
    /** What a line takes besides its record. */
    static final int LINE_BYTES = CacheDirectory.LINE_BYTES + Integer.BYTES;

    /** The most rows that are read ahead at once. */
    static final int READ_AHEAD = 32;

    private static final long TABLE_SHIFT = 0x9e3779b97f4a7c15L;
    private static final int TABLE_MASK = (1 << RowStore.TABLE_BITS) - 1;
    private static final long KEY_MASK = (1L << RowStore.ROW_BITS) - 1;

    private final RowStore.Stripe store;
    private final CacheDirectory lines;
    private final int recordBytes;
    private final Counters counters;

    /** The records that are being read ahead, each with an int behind it that says whether it was found. */
    private final long arrivals;

    private int now;
    private long hits;
    private long drained;

    HostCache(RowStore.Stripe store, int recordBytes, long capacity, LongFunction<Buffer> memory, Counters counters) {
        this.store = store;
        this.recordBytes = recordBytes;
        this.counters = counters;
        lines = new CacheDirectory(capacity, recordBytes + Integer.BYTES, memory, false);
        arrivals =
                memory.apply((long) READ_AHEAD * (recordBytes + Integer.BYTES)).address();
    }

    static long keyOf(int table, long row) {
        return (row + table * TABLE_SHIFT) & KEY_MASK;
    }

    /** Called for all rows of a batch first, so that their cache misses overlap. */
    void expect(int table, long row) {
        lines.touch(keyOf(table, row));
    }

    /** As {@link RowStore.Stripe#read}. A row that is read from the store goes on to L1, and takes no line here. */
    void read(int table, long row, long address, long found) {
        long line = find(table, row);
        if (line == CacheDirectory.NONE) {
            store.read(table, row, address, found);
        } else if (CacheDirectory.has(line, CacheDirectory.ABSENT)) {
            Memory.setInt(found, 0, 0);
        } else {
            hits++;
            Memory.copy(lines.record(line), address, recordBytes);
            Memory.setInt(found, 0, 1);
        }
    }

    void write(int table, long row, long address, int period) {
        fill(tagOf(table, period), row, address, CacheDirectory.DIRTY);
    }

    /** No write can come between the look at the cache and the read, so what is read is never older than what it replaces. */
    void readAhead(int[] tables, long[] rows, int count) {
        int missing = 0;
        for (int i = 0; i < count; i++) {
            long line = find(tables[i], rows[i]);
            if (line != CacheDirectory.NONE) {
                CacheDirectory.use(line, now);
            } else if (!isAmong(tables, rows, missing, i)) {
                tables[missing] = tables[i];
                rows[missing] = rows[i];
                store.read(tables[i], rows[i], arrival(missing), arrival(missing) + recordBytes);
                missing++;
            }
        }
        counters.add(Count.ROWS_READ_AHEAD, missing == 0 ? 0 : store.endBatch());
        for (int i = 0; i < missing; i++) {
            boolean found = Memory.intAt(arrival(i) + recordBytes, 0) != 0;
            fill(tables[i], rows[i], arrival(i), found ? 0 : CacheDirectory.ABSENT);
        }
    }

    void beginSnapshot() {
        store.beginSnapshot();
        drained = 0;
    }

    /** Of so many more lines, gives the store the records of periods before this one. After the last, it seals the snapshot and returns true. */
    boolean drain(int period, long quota) {
        for (long end = Math.min(lines.lines(), drained + quota); drained < end; drained++) {
            long line = lines.line(drained);
            if (CacheDirectory.has(line, CacheDirectory.DIRTY) && tagOf(line) != tagOf(tableOf(line), period)) {
                writeBack(line);
            }
        }
        if (drained < lines.lines()) {
            return false;
        }
        store.sealSnapshot();
        return true;
    }

    void endBatch() {
        counters.add(Count.STORE_HITS, store.endBatch());
        counters.add(Count.L2_HITS, hits);
        hits = 0;
        now++;
    }

    private long find(int table, long row) {
        long line = lines.find(keyOf(table, row));
        return line != CacheDirectory.NONE && tableOf(line) == table ? line : CacheDirectory.NONE;
    }

    /** A record of another period is not overwritten, since a snapshot may be waiting for it. */
    private void fill(int tag, long row, long address, int flags) {
        long key = keyOf(tag & TABLE_MASK, row);
        long line = lines.find(key);
        if (line == CacheDirectory.NONE) {
            line = lines.victim(key, now, 0);
            writeBack(line);
        } else if (tagOf(line) != tag) {
            writeBack(line);
        }
        lines.assign(line, key, now);
        Memory.copy(address, lines.record(line), recordBytes);
        Memory.setInt(lines.record(line) + recordBytes, 0, tag);
        CacheDirectory.set(CacheDirectory.state(line), flags);
    }

    private void writeBack(long line) {
        if (CacheDirectory.has(line, CacheDirectory.DIRTY)) {
            int table = tableOf(line);
            store.write(
                    table,
                    (CacheDirectory.key(line) - table * TABLE_SHIFT) & KEY_MASK,
                    lines.record(line),
                    tagOf(line) >>> RowStore.TABLE_BITS);
            CacheDirectory.clear(CacheDirectory.state(line), CacheDirectory.DIRTY);
        }
    }

    private static int tagOf(int table, int period) {
        return period << RowStore.TABLE_BITS | table;
    }

    private int tableOf(long line) {
        return tagOf(line) & TABLE_MASK;
    }

    private int tagOf(long line) {
        return Memory.intAt(lines.record(line) + recordBytes, 0);
    }

    private long arrival(int index) {
        return arrivals + (long) index * (recordBytes + Integer.BYTES);
    }

    private static boolean isAmong(int[] tables, long[] rows, int count, int wanted) {
        for (int i = 0; i < count; i++) {
            if (rows[i] == rows[wanted] && tables[i] == tables[wanted]) {
                return true;
            }
        }
        return false;
    }
}
