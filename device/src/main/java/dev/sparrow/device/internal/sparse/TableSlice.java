package dev.sparrow.device.internal.sparse;

import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.TableSpec;

/**
 * The rows and columns of a table that one shard holds.
 *
 * @param index the table's place in the model
 * @param replicated whether every device holds the same
 * @param cacheRows the rows in device memory if the rest are on SSD; 0 if all are in memory
 */
public record TableSlice(
        TableSpec table,
        int index,
        long rowOffset,
        long rows,
        int columnOffset,
        int columns,
        boolean replicated,
        long cacheRows) {
    public static TableSlice whole(TableSpec table, int index) {
        return new TableSlice(table, index, 0, table.rows(), 0, table.dim(), false, 0);
    }

    public RowFormat format() {
        return table.format().withColumns(columns);
    }

    public int recordBytes() {
        return format().recordBytes();
    }

    public boolean isCached() {
        return cacheRows > 0;
    }

    public boolean hasAllRows() {
        return rows == table.rows();
    }

    public boolean holds(long row) {
        return row >= rowOffset && row - rowOffset < rows;
    }

    /** How many of another slice's columns this one has too. */
    public int sharedColumns(TableSlice other) {
        return Math.max(
                0,
                Math.min(columnOffset + columns, other.columnOffset + other.columns)
                        - Math.max(columnOffset, other.columnOffset));
    }
}
