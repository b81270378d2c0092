package dev.sparrow.device.internal.cache;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.RowMoves;
import java.util.function.LongFunction;

/**
 * The rows that one P sets in motion. Each table has the entries from its start among the step's distinct rows. The host sees the
 * wanted and the evicted ones.
 *
 * @param wanted rows to read from L2 or the store: into a pad slot, and from there to their place
 * @param evicted dirty rows that give up their line or are owed to a snapshot, on their way to {@code evictedRecords}
 * @param largestRecord the bytes that each entry has there, and in a pad
 * @param carried rows that move from the pad of the step before. Their {@code rows} are their numbers as residents there
 * @param carriedStates a long for each: the address of its new flags
 */
public record Traffic(
        RowMoves wanted,
        RowMoves evicted,
        Buffer evictedRecords,
        int largestRecord,
        RowMoves carried,
        Buffer carriedStates) {
    public static Traffic allocate(
            LongFunction<Buffer> onDevice, LongFunction<Buffer> onHost, int tables, long maxIds, int largestRecord) {
        return new Traffic(
                RowMoves.allocate(onHost, tables, maxIds),
                RowMoves.allocate(onHost, tables, maxIds),
                onHost.apply(maxIds * largestRecord),
                largestRecord,
                RowMoves.allocate(onDevice, tables, maxIds),
                onDevice.apply(maxIds * Long.BYTES));
    }

    /** Where a table's record lies in a pad's slots or among the evicted ones, for a table whose entries have this start. */
    public long offsetOf(int start, int entry, int recordBytes) {
        return (long) start * largestRecord + (long) (entry - start) * recordBytes;
    }
}
