package dev.sparrow.runtime.internal.embedded;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A caller's batch, unchecked. Two are the same only if they are one object. */
public record GivenBatch(int examples, Map<String, Ids> ids, Map<String, MemorySegment> weights, boolean learns) {
    /** With no lengths, each example has one id. */
    public record Ids(MemorySegment values, Optional<MemorySegment> lengths) {
        long count() {
            return values.byteSize() / Long.BYTES;
        }

        long at(long index) {
            return values.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
        }

        int length(int example) {
            return lengths.isEmpty() ? 1 : lengths.get().getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, example);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
