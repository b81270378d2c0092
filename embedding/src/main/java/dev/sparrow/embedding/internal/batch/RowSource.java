package dev.sparrow.embedding.internal.batch;

import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.TableSlice;

/** Rows that a shard fetches when a batch first uses them, in the place of their first values. Thread-safe. */
public interface RowSource {
    long NO_ROW = ResolvedBatch.NO_ROW;

    /** The row that an id has in the collision-free table with this place in the model, or {@link #NO_ROW}. */
    long rowOf(int table, long id);

    /** Sets the slice's record of a row. Returns false if the row was never written. */
    boolean read(TableSlice slice, long row, long record);
}
