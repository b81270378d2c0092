package dev.sparrow.config.internal;

/** Where a shard keeps its rows. */
public enum Storage {
    MEMORY,
    /** In the row store, behind a cache. */
    SSD
}
