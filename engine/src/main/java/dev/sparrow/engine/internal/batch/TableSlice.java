package dev.sparrow.engine.internal.batch;

import dev.sparrow.config.internal.TableSpec;

/** The rows and columns of a table that one shard holds. */
public record TableSlice(TableSpec table, long rowOffset, long rows, int columnOffset, int columns) {

    public static TableSlice whole(TableSpec table) {
        return new TableSlice(table, 0, table.rows(), 0, table.dim());
    }

    public int recordBytes() {
        return table.optimizer().recordBytes(columns);
    }
}
