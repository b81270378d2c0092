package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;

/**
 * Sums the rows of bags, each times its factor, in order. The lookup sums a table's rows by example, and the update sums
 * gradients by row.
 */
final class BagSums {
    private static final int WIDE = 8 * Lanes.COUNT;

    /** No constant, so that the JIT leaves the loops over a bag as they are. Most bags are too short to gain from unrolling. */
    private final long addressStep = Lanes.opaque(Long.BYTES);

    private final long ends;
    private final long factors;
    private final long factorStep;

    /**
     * @param ends an int for each bag: the item after its last. A bag starts where the one before it ends
     * @param factors a float for each item, or 0 if all are one
     */
    BagSums(long ends, long factors) {
        this.ends = ends;
        this.factors = factors == 0 ? Lanes.ONE : factors;
        factorStep = factors == 0 ? 0 : Float.BYTES;
    }

    /** {@code rows} has the address of each item's row. The sums go to {@code target}, {@code stride} bytes apart. */
    void sum(long rows, int fromBag, int toBag, int firstItem, int dim, long target, long stride) {
        int column = dim - dim % WIDE;
        for (int bag = fromBag, from = firstItem; bag < toBag && column > 0; bag++) {
            int to = Memory.intAt(ends, bag);
            for (long offset = 0; offset < (long) column * Float.BYTES; offset += (long) WIDE * Float.BYTES) {
                eightVectors(rows, from, to, offset, target + (bag - fromBag) * stride);
            }
            from = to;
        }
        for (; column + 2 * Lanes.COUNT <= dim; column += 2 * Lanes.COUNT) {
            twoVectors(rows, fromBag, toBag, firstItem, (long) column * Float.BYTES, target, stride);
        }
        if (column + Lanes.COUNT <= dim) {
            oneVector(rows, fromBag, toBag, firstItem, (long) column * Float.BYTES, target, stride);
            column += Lanes.COUNT;
        }
        if (NarrowLanes.fitIn(dim)) {
            narrowVector(rows, fromBag, toBag, firstItem, (long) column * Float.BYTES, target, stride);
            column += NarrowLanes.COUNT;
        }
        for (; column < dim; column++) {
            oneColumn(rows, fromBag, toBag, firstItem, column, target, stride);
        }
    }

    private void eightVectors(long rows, int from, int to, long offset, long target) {
        FloatVector s0 = Lanes.all(0);
        FloatVector s1 = s0;
        FloatVector s2 = s0;
        FloatVector s3 = s0;
        FloatVector s4 = s0;
        FloatVector s5 = s0;
        FloatVector s6 = s0;
        FloatVector s7 = s0;
        long factorAt = factors + from * factorStep;
        for (long item = itemAt(rows, from), end = itemAt(rows, to);
                item < end;
                item += addressStep, factorAt += factorStep) {
            long row = Memory.longAt(item, 0) + offset;
            FloatVector factor = Lanes.all(Memory.floatAt(factorAt, 0));
            s0 = factor.fma(Lanes.load(row, 0), s0);
            s1 = factor.fma(Lanes.load(row, Lanes.COUNT), s1);
            s2 = factor.fma(Lanes.load(row, 2L * Lanes.COUNT), s2);
            s3 = factor.fma(Lanes.load(row, 3L * Lanes.COUNT), s3);
            s4 = factor.fma(Lanes.load(row, 4L * Lanes.COUNT), s4);
            s5 = factor.fma(Lanes.load(row, 5L * Lanes.COUNT), s5);
            s6 = factor.fma(Lanes.load(row, 6L * Lanes.COUNT), s6);
            s7 = factor.fma(Lanes.load(row, 7L * Lanes.COUNT), s7);
        }
        long sums = target + offset;
        Lanes.store(sums, 0, s0);
        Lanes.store(sums, Lanes.COUNT, s1);
        Lanes.store(sums, 2L * Lanes.COUNT, s2);
        Lanes.store(sums, 3L * Lanes.COUNT, s3);
        Lanes.store(sums, 4L * Lanes.COUNT, s4);
        Lanes.store(sums, 5L * Lanes.COUNT, s5);
        Lanes.store(sums, 6L * Lanes.COUNT, s6);
        Lanes.store(sums, 7L * Lanes.COUNT, s7);
    }

    private void twoVectors(long rows, int fromBag, int toBag, int firstItem, long offset, long target, long stride) {
        long item = itemAt(rows, firstItem);
        long factorAt = factors + firstItem * factorStep;
        long sums = target + offset;
        for (int bag = fromBag; bag < toBag; bag++, sums += stride) {
            FloatVector low = Lanes.all(0);
            FloatVector high = low;
            for (long end = itemAt(rows, Memory.intAt(ends, bag));
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                long row = Memory.longAt(item, 0) + offset;
                FloatVector factor = Lanes.all(Memory.floatAt(factorAt, 0));
                low = factor.fma(Lanes.load(row, 0), low);
                high = factor.fma(Lanes.load(row, Lanes.COUNT), high);
            }
            Lanes.store(sums, 0, low);
            Lanes.store(sums, Lanes.COUNT, high);
        }
    }

    private void oneVector(long rows, int fromBag, int toBag, int firstItem, long offset, long target, long stride) {
        long item = itemAt(rows, firstItem);
        long factorAt = factors + firstItem * factorStep;
        long sums = target + offset;
        for (int bag = fromBag; bag < toBag; bag++, sums += stride) {
            FloatVector sum = Lanes.all(0);
            for (long end = itemAt(rows, Memory.intAt(ends, bag));
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                sum = Lanes.all(Memory.floatAt(factorAt, 0)).fma(Lanes.load(Memory.longAt(item, 0) + offset, 0), sum);
            }
            Lanes.store(sums, 0, sum);
        }
    }

    private void narrowVector(long rows, int fromBag, int toBag, int firstItem, long offset, long target, long stride) {
        long item = itemAt(rows, firstItem);
        long factorAt = factors + firstItem * factorStep;
        long sums = target + offset;
        for (int bag = fromBag; bag < toBag; bag++, sums += stride) {
            FloatVector sum = NarrowLanes.all(0);
            for (long end = itemAt(rows, Memory.intAt(ends, bag));
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                sum = NarrowLanes.all(Memory.floatAt(factorAt, 0))
                        .fma(NarrowLanes.load(Memory.longAt(item, 0) + offset, 0), sum);
            }
            NarrowLanes.store(sums, 0, sum);
        }
    }

    private void oneColumn(long rows, int fromBag, int toBag, int firstItem, int column, long target, long stride) {
        long item = itemAt(rows, firstItem);
        long factorAt = factors + firstItem * factorStep;
        for (int bag = fromBag; bag < toBag; bag++) {
            float sum = 0;
            for (long end = itemAt(rows, Memory.intAt(ends, bag));
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                sum = Math.fma(Memory.floatAt(factorAt, 0), Memory.floatAt(Memory.longAt(item, 0), column), sum);
            }
            Memory.setFloat(target + (bag - fromBag) * stride, column, sum);
        }
    }

    private static long itemAt(long rows, int item) {
        return rows + (long) item * Long.BYTES;
    }
}
