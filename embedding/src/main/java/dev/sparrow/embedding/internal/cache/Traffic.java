package dev.sparrow.embedding.internal.cache;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.RowMoves;
import java.util.function.LongFunction;

/**
 * The rows that one P sets in motion. Each table has the entries from its start among the step's distinct rows.
 *
 * @param wanted rows to read from L2 or the store: into a pad slot, and from there to their place
 * @param found an int for each wanted row
 * @param evicted dirty rows that give up their line or are owed to a snapshot, on their way to {@code evictedRecords}
 * @param carried rows that move from the pad of the step before. Their {@code rows} are their numbers as residents there
 * @param carriedStates a long for each: the address of its new flags
 * @param hashSlots ints, for finding the residents of the step before
 */
record Traffic(
        RowMoves wanted,
        Buffer found,
        RowMoves evicted,
        Buffer evictedRecords,
        int largestRecord,
        RowMoves carried,
        Buffer carriedStates,
        Buffer hashSlots) {
    /** Slots are a power of two, and at least twice the residents, so fewer than four times. */
    static final int SLOTS_PER_RESIDENT = 4;

    static Traffic allocate(LongFunction<Buffer> memory, int tables, long maxIds, int largestRecord) {
        return new Traffic(
                RowMoves.allocate(memory, tables, maxIds),
                memory.apply(maxIds * Integer.BYTES),
                RowMoves.allocate(memory, tables, maxIds),
                memory.apply(maxIds * largestRecord),
                largestRecord,
                RowMoves.allocate(memory, tables, maxIds),
                memory.apply(maxIds * Long.BYTES),
                memory.apply(maxIds * SLOTS_PER_RESIDENT * Integer.BYTES));
    }
}
