package dev.sparrow.config.internal;

/** How a table is spread over devices. */
public enum Sharding {
    TABLE_WISE,
    ROW_WISE,
    COLUMN_WISE,
    REPLICATED
}
