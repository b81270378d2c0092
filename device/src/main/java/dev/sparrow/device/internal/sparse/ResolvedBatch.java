package dev.sparrow.device.internal.sparse;

import dev.sparrow.device.internal.memory.Buffer;
import java.util.function.LongFunction;

/**
 * A batch with each id tied to the address of its row. This is all that lookup and update know about tables, so where
 * a row is kept changes no kernel.
 *
 * @param bags the batch. Its ids mean nothing once it has been resolved
 * @param distinct each row that the batch uses, once. One more entry, after all others, is {@code zeros}
 * @param entryOfId an int for each id: its row's entry in {@code distinct}
 * @param useEnds an int for each entry: where its uses end. They start where those of the entry before end, or at the
 *     table's start
 * @param useGradients a long for each use of a row, in batch order: the address of its bag's gradient
 * @param useFactors a float for each use: the factor on that gradient
 * @param pieceSums where a GPU sums the uses of hot rows: a row of floats for each {@link #USES_PER_PIECE} ids
 */
public record ResolvedBatch(
        JaggedBatch bags,
        RowList distinct,
        Buffer entryOfId,
        Buffer useEnds,
        Buffer useGradients,
        Buffer useFactors,
        Buffer zeros,
        Buffer pieceSums) {
    /** In the place of an id that a collision-free table has no row for. */
    public static final long NO_ROW = -1;

    public static final int USES_PER_PIECE = 64;

    public static ResolvedBatch allocate(
            LongFunction<Buffer> allocator, int tables, long maxBags, int maxIds, Buffer zeros, Buffer pieceSums) {
        return new ResolvedBatch(
                JaggedBatch.allocate(allocator, maxBags, maxIds),
                RowList.allocate(allocator, tables, maxIds + 1L),
                allocator.apply((long) maxIds * Integer.BYTES),
                allocator.apply((long) maxIds * Integer.BYTES),
                allocator.apply((long) maxIds * Long.BYTES),
                allocator.apply((long) maxIds * Float.BYTES),
                zeros,
                pieceSums);
    }

    public static long pieceSumBytes(int maxIds, int columns) {
        return (long) Math.ceilDiv(maxIds, USES_PER_PIECE) * columns * Float.BYTES;
    }

    public int maxIds() {
        return (int) (entryOfId.bytes() / Integer.BYTES);
    }

    /** The entry of an id that has no row. */
    public int zeroEntry() {
        return maxIds();
    }
}
