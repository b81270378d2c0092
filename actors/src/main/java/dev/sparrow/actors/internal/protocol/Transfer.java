package dev.sparrow.actors.internal.protocol;

import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.table.RowBlock;

/** Weights on their way between a device and host memory, while no step is under way. */
public sealed interface Transfer {
    sealed interface Rows extends Transfer {}

    sealed interface Dense extends Transfer {}

    /** Fills the block with written rows from {@code firstRow} on. It comes back empty at the table's end. */
    record ReadRows(int table, long firstRow, RowBlock block) implements Rows {}

    record WriteRows(int table, RowBlock block) implements Rows {}

    /** The weights, followed by their optimizer state. */
    record ReadDense(Buffer host) implements Dense {}

    record WriteDense(Buffer host) implements Dense {}
}
