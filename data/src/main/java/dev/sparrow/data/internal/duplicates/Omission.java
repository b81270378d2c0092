package dev.sparrow.data.internal.duplicates;

import java.util.stream.IntStream;

/** A comparison of rows by some columns, less those in which copies may differ. */
@SuppressWarnings("ArrayRecordComponent") // Never compared as objects.
record Omission(int[] columns, int[] leftOut) {
    int[] compared() {
        return IntStream.of(columns).filter(this::keeps).toArray();
    }

    boolean keeps(int column) {
        return IntStream.of(leftOut).noneMatch(other -> other == column);
    }
}
