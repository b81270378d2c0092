package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.Retention;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.events.TemporaryMemory;
import java.util.Arrays;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;

/** The entries of one table of a layer, from the most recently used. So those that expire are found with no pass over the others. */
final class ExpiryOrder {
    private static final int DIGIT_BITS = 8;

    private final long count;
    private final LongToIntFunction stamps;
    private final long order;

    /** No stamp is later than {@code turns}, nor more than 2^31 before it. The order lasts as long as the memory. */
    ExpiryOrder(long count, LongToIntFunction stamps, long turns, TemporaryMemory memory) {
        this.count = count;
        this.stamps = stamps;
        order = memory.ints(count).address();
        for (long index = 0; index < count; index++) {
            Memory.setInt(order, index, (int) index);
        }
        try (var scratch = new TemporaryMemory()) {
            // A radix sort, since the entries may outnumber what the heap holds.
            long other = scratch.ints(count).address();
            for (int shift = 0; shift < Integer.SIZE; shift += DIGIT_BITS) {
                sortByDigit(turns, shift, other);
            }
        }
    }

    /** The places of the entries that have expired once the turn {@code to} is over, but had not after {@code from}. */
    LongStream expiring(Retention retention, long from, long to) {
        return LongStream.range(firstExpired(retention, to), firstExpired(retention, from))
                .map(this::indexAt);
    }

    private long firstExpired(Retention retention, long turns) {
        long low = 0;
        for (long high = count; low < high; ) {
            long middle = (low + high) >>> 1;
            if (retention.hasExpired(stamps.applyAsInt(indexAt(middle)), turns)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private void sortByDigit(long turns, int shift, long other) {
        long[] starts = new long[(1 << DIGIT_BITS) + 1];
        for (long index = 0; index < count; index++) {
            starts[digit(index, turns, shift) + 1]++;
        }
        if (starts[1] == count) {
            return;
        }
        Arrays.parallelPrefix(starts, Long::sum);
        for (long place = 0; place < count; place++) {
            long index = indexAt(place);
            Memory.setInt(other, starts[digit(index, turns, shift)]++, (int) index);
        }
        Memory.copy(other, order, count * Integer.BYTES);
    }

    /** One digit of the entry's age. */
    private int digit(long index, long turns, int shift) {
        return (Math.max(0, (int) turns - stamps.applyAsInt(index)) >>> shift) & ((1 << DIGIT_BITS) - 1);
    }

    private long indexAt(long place) {
        return Integer.toUnsignedLong(Memory.intAt(order, place));
    }
}
