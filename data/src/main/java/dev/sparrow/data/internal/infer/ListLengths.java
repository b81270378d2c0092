package dev.sparrow.data.internal.infer;

import dev.sparrow.model.internal.encoding.CellText;
import java.util.Arrays;

/** A histogram of the lengths of a column's lists, with four bins to each doubling. */
final class ListLengths {
    private static final int FINE_BITS = 2;

    private long[] counts = new long[0];
    private int longest;

    /** A list beyond the limit never reaches a batch. */
    void add(int length, long lists) {
        int held = Math.min(length, CellText.LONGEST_LIST);
        int shift = Math.max(0, Integer.SIZE - 1 - FINE_BITS - Integer.numberOfLeadingZeros(held));
        int bin = (shift << FINE_BITS) + (held >> shift);
        if (bin >= counts.length) {
            counts = Arrays.copyOf(counts, bin + 1);
        }
        counts[bin] += lists;
        longest = Math.max(longest, held);
    }

    void addAll(ListLengths other) {
        for (int bin = 0; bin < other.counts.length; bin++) {
            add(other.longestIn(bin), other.counts[bin]);
        }
    }

    int longest() {
        return longest;
    }

    /** No choice of so many lists has more items in all. */
    long mostItemsIn(int lists) {
        long items = 0;
        long left = lists;
        for (int bin = counts.length - 1; bin >= 0; bin--) {
            long taken = Math.min(left, counts[bin]);
            items += taken * longestIn(bin);
            left -= taken;
        }
        return items;
    }

    private int longestIn(int bin) {
        int shift = Math.max(0, (bin >> FINE_BITS) - 1);
        return Math.min(longest, ((bin - (shift << FINE_BITS) + 1) << shift) - 1);
    }
}
