package dev.sparrow.embedding.internal.table;

import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.RowSink;
import dev.sparrow.embedding.internal.batch.RowSource;
import dev.sparrow.embedding.internal.cache.RowStore;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Rows on their way between a shard and host memory. A table is known by its place in the shard.
 *
 * <p>A snapshot has the rows that changed since the one before. It is taken between two steps, and collected while later steps run,
 * by {@link Read} and {@link Drain}. Both have to come to their end before the next is taken.
 */
public sealed interface RowTransfer {
    /** Whether it may come at any time, and not only between two steps. */
    default boolean isBehindSteps() {
        return this instanceof Read || this instanceof Drain;
    }

    /**
     * Takes the shard as its last ended step left it, whatever has been prefetched since.
     *
     * @param aside takes the snapshot's rows in memory that a step needs before they have been read, in no order
     * @param owners takes, in order and at once, the owners of the snapshot's rows in collision-free tables
     * @param withReplicas whether the tables in memory that every device holds are wanted
     */
    record TakeSnapshot(RowSink aside, RowSink owners, boolean withReplicas) implements RowTransfer {}

    /** The snapshot's next rows in memory, by table and row, without owners. After the last, the block comes back empty. */
    record Read(RowBlock block) implements RowTransfer {}

    /** Moves some of the snapshot's rows from the caches to the store. It is repeated until {@code stored} is done. */
    record Drain(CompletableFuture<RowStore.Snapshot> stored) implements RowTransfer {}

    /** No step may be prefetched. {@code saved} rows do not count as changed. */
    record Write(int table, RowBlock block, boolean saved) implements RowTransfer {}

    /** Comes before the first step of a shard that only scores. These tables are known by their place in the model. */
    record ReadFrom(RowSource source, Set<Integer> tables) implements RowTransfer {}
}
