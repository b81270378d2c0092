package dev.sparrow.config.internal;

/** Which id gives up its row when a collision-free table has no free one. */
public enum Eviction {
    LEAST_RECENT,
    LEAST_FREQUENT
}
