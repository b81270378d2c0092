package dev.sparrow.config.internal;

/** How an id finds its row. */
public enum IdMapping {
    HASH,
    IDENTITY
}
