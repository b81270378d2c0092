package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.cache.CacheDirectory;
import dev.sparrow.device.internal.cache.RowCache;
import dev.sparrow.device.internal.cache.Traffic;

/** Lists the lines of one cache that go down during a step, and takes them as clean. */
final class Evictions {
    private final RowCache cache;
    private final Traffic traffic;
    private final int start;
    private int end;

    /** The list begins where the table's distinct rows do. */
    Evictions(RowCache cache, Traffic traffic, int start) {
        this.cache = cache;
        this.traffic = traffic;
        this.start = start;
        end = start;
    }

    /** The time comes first: a step may be setting the flags of its own lines meanwhile. */
    static boolean isOwed(long line, int snapshotStep) {
        return CacheDirectory.age(line, snapshotStep) <= Integer.MAX_VALUE
                && CacheDirectory.has(line, CacheDirectory.DIRTY);
    }

    void add(long line, boolean owed) {
        CacheDirectory.clear(CacheDirectory.state(line), CacheDirectory.DIRTY);
        long target = traffic.evictedRecords().address() + traffic.offsetOf(start, end, cache.recordBytes());
        traffic.evicted()
                .set(
                        end++,
                        CacheDirectory.key(line) + (owed ? RowCache.OWED : 0),
                        cache.lines().record(line),
                        target);
    }

    void finish() {
        traffic.evicted().from().setRange(cache.table(), start, end);
    }
}
