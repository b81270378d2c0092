package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.TableSpec;
import java.math.BigInteger;
import java.util.Arrays;

/** Cuts a table's rows into one run for each device, in whole buckets. With no buckets, a row is one. */
final class RowSplit {
    private RowSplit() {}

    /** The buckets of each device, by its share of the memory. */
    static long[] byMemory(TableSpec table, long[] memory) {
        long buckets = table.buckets() > 0 ? table.buckets() : table.rows();
        int devices = memory.length;
        boolean equal = Arrays.stream(memory).allMatch(bytes -> bytes == memory[0]);
        BigInteger total = equal
                ? BigInteger.ONE
                : Arrays.stream(memory).mapToObj(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add);
        long[] counts = new long[devices];
        long left = buckets;
        for (int device = 0; device < devices - 1; device++) {
            if (!equal) {
                counts[device] = BigInteger.valueOf(buckets)
                        .multiply(BigInteger.valueOf(memory[device]))
                        .divide(total)
                        .longValue();
            } else if (table.buckets() > 0) {
                counts[device] = buckets / devices + (device < buckets % devices ? 1 : 0);
            } else {
                counts[device] = Math.min(left, Math.ceilDiv(buckets, devices));
            }
            left -= counts[device];
        }
        counts[devices - 1] = left;
        return counts;
    }

    /** Moves the buckets that a device has no room for to the first devices that have. Returns whether all found some. */
    static boolean shift(long[] counts, long[] room) {
        int target = 0;
        for (int device = 0; device < counts.length; device++) {
            while (counts[device] > room[device]) {
                while (target < counts.length && counts[target] >= room[target]) {
                    target++;
                }
                if (target == counts.length) {
                    return false;
                }
                long moved = Math.min(counts[device] - room[device], room[target] - counts[target]);
                counts[device] -= moved;
                counts[target] += moved;
            }
        }
        return true;
    }
}
