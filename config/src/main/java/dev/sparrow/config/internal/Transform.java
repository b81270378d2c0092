package dev.sparrow.config.internal;

/** What happens to a number before the model sees it. */
public enum Transform {
    AUTO,
    NONE,
    LOG1P,
    STANDARDIZE
}
