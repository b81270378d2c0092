package dev.sparrow.engine.internal.batch;

import dev.sparrow.engine.internal.memory.Buffer;
import java.util.function.LongFunction;

/**
 * A batch with each id tied to the address of its row. This is all that lookup and update know about tables, so where
 * a row is kept changes no kernel.
 *
 * @param bags the batch, with rows in place of its ids
 * @param distinct each row that the batch uses, once
 * @param entryOfId an int for each id: its row's entry in {@code distinct}
 * @param useEnds an int for each entry: where its uses end. They start where those of the entry before end, or at the
 *     table's start
 * @param uses for each use of a row, in batch order: the example and the column of its bag's gradient (ints), and the
 *     factor on that gradient (a float)
 */
public record ResolvedBatch(JaggedBatch bags, RowList distinct, Buffer entryOfId, Buffer useEnds, Buffer uses) {
    public static final int USE_WORDS = 3;

    public static ResolvedBatch allocate(LongFunction<Buffer> allocator, int tables, long maxBags, long maxIds) {
        return new ResolvedBatch(
                JaggedBatch.allocate(allocator, maxBags, maxIds),
                RowList.allocate(allocator, tables, maxIds),
                allocator.apply(maxIds * Integer.BYTES),
                allocator.apply(maxIds * Integer.BYTES),
                allocator.apply(maxIds * USE_WORDS * Integer.BYTES));
    }
}
