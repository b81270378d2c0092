package dev.sparrow.config.internal;

/** How a table is spread over devices. */
public enum Sharding {
    TABLE_WISE,
    ROW_WISE,
    COLUMN_WISE,
    /** Row-wise over the devices of one host. */
    TABLE_ROW_WISE,
    /** Column-wise over the devices of one host. */
    TABLE_COLUMN_WISE,
    REPLICATED;

    public boolean splitsRows() {
        return this == ROW_WISE || this == TABLE_ROW_WISE;
    }

    public boolean splitsColumns() {
        return this == COLUMN_WISE || this == TABLE_COLUMN_WISE;
    }

    public boolean splitsWithinHost() {
        return this == TABLE_ROW_WISE || this == TABLE_COLUMN_WISE;
    }
}
