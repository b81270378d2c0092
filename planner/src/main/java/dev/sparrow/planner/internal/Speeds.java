package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.json.Within;

/**
 * How long one core of a machine takes for four kinds of basic work, in nanoseconds.
 *
 * @param scalar to hash a key and count it in a table that fits its cache
 * @param vector to multiply and add one float, among many in vectors
 * @param memory to read a random cache line, with other reads under way
 * @param system to read a little of a file that the system has cached
 */
public record Speeds(
        @Within double scalar,
        @Within double vector,
        @Within double memory,
        @Within double system) {
    /** Those of the machine on which each {@link Work} was timed. {@code bench/run costs} prints both. */
    public static final Speeds RECORDED = new Speeds(1.8, 0.022, 17, 1080);

    enum Kind {
        SCALAR,
        VECTOR,
        MEMORY,
        SYSTEM
    }

    double of(Kind kind) {
        return switch (kind) {
            case SCALAR -> scalar;
            case VECTOR -> vector;
            case MEMORY -> memory;
            case SYSTEM -> system;
        };
    }
}
