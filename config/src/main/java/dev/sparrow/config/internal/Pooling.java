package dev.sparrow.config.internal;

/** How the rows of a bag become one vector. */
public enum Pooling {
    SUM,
    MEAN
}
