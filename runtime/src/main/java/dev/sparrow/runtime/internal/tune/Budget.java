package dev.sparrow.runtime.internal.tune;

import java.time.Duration;

/** What a search may spend, together with the runs that it resumes. */
public sealed interface Budget {
    record Time(Duration limit) implements Budget {}

    /** The clock plays no part, so the result is the same every time. */
    record Trials(int count) implements Budget {}
}
