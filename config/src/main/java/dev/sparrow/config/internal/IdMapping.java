package dev.sparrow.config.internal;

/** How an id finds its row. */
public enum IdMapping {
    HASH,
    IDENTITY,
    /** Each id gets a row of its own, in the bucket that it hashes to. */
    ZCH,
    /** Each id has a row to itself, among so many that the table has no size. */
    EXACT
}
