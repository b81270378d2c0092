package dev.sparrow.model.internal.boosting;

import dev.sparrow.device.internal.hash.Hashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the splits of oblivious trees, each from a sample of the training rows and of the columns. For one thread. */
final class TreeGrower {
    /** Asks whether the column's value is from {@code low} to {@code high}. */
    @SuppressWarnings("ArrayRecordComponent") // The codes are the column's, and the same array in one tree.
    record Split(BinnedColumn column, byte[] codes, int low, int high) {
        int answer(int row) {
            int code = codes[row];
            return ~((code - low) | (high - code)) >>> (Integer.SIZE - 1);
        }
    }

    private static final double SHARE_OF_ROWS = 0.7;
    private static final double SHARE_OF_COLUMNS = 0.4;

    /** More would choose the same splits. */
    private static final double MOST_ROWS = 60_000;

    private static final double MOST_COLUMNS = 40;
    private static final double UNITS = 2e9;
    private static final double LEAST_SUM = 1e-9;

    private final List<BinnedColumn> columns;
    private final int depth;
    private final double shareOfRows;
    private final int tried;
    private final int[] rows;
    private final int[] places;

    /** A slope in the upper half of a long and a bend in the lower, in units so small that all rows' just fit. So one addition counts both. */
    private final long[] pairs;

    private final long[] histogram;

    private float slopeUnit;
    private float bendUnit;
    private final long[] totals;
    private final long[] below;
    private int tree;
    private int size;
    private double bestGain;
    private @Nullable Split best;

    TreeGrower(List<BinnedColumn> columns, int training, int depth) {
        this.columns = columns;
        this.depth = depth;
        shareOfRows = Math.min(SHARE_OF_ROWS, MOST_ROWS / training);
        tried = triedOf(columns.size());
        rows = new int[training];
        places = new int[training];
        pairs = new long[training];
        histogram = new long[(Byte.MAX_VALUE + 1) << depth];

        totals = new long[1 << depth];
        below = new long[1 << depth];
    }

    /** About how many sums a level takes. */
    static double workOfALevel(int columns, int training) {
        return triedOf(columns) * Math.min(SHARE_OF_ROWS * training, MOST_ROWS);
    }

    /** The key decides the samples. */
    List<Split> grow(int number, long key, float[] slopes, float[] bends) {
        tree = number;
        sample(key, slopes, bends);
        List<Split> splits = new ArrayList<>();
        int[] order = IntStream.range(0, columns.size()).toArray();
        for (int level = 0; level < depth; level++) {
            best = null;
            bestGain = Double.NEGATIVE_INFINITY;
            for (int at = 0; at < tried; at++) {
                long draw = Hashes.at(~key, (long) level * order.length + at);
                int other = at + (int) Hashes.below(draw, order.length - at);
                int column = order[other];
                order[other] = order[at];
                order[at] = column;
                search(columns.get(column), 1 << splits.size(), splits);
            }
            if (best != null) {
                descend(best, 1 << splits.size());
                splits.add(best);
            }
        }
        return List.copyOf(splits);
    }

    private void sample(long key, float[] slopes, float[] bends) {
        size = 0;
        double slopeSum = LEAST_SUM;
        double bendSum = LEAST_SUM;
        for (int row = 0; row < rows.length; row++) {
            rows[size] = row;
            size += Hashes.fraction(Hashes.at(key, row)) < shareOfRows ? 1 : 0;
            slopeSum += Math.abs(slopes[row]);
            bendSum += bends[row];
        }
        slopeUnit = (float) (slopeSum / UNITS);
        bendUnit = (float) (bendSum / UNITS);
        for (int at = 0; at < size; at++) {
            pairs[at] = ((long) Math.round(slopes[rows[at]] / slopeUnit) << Integer.SIZE)
                    + Math.round(bends[rows[at]] / bendUnit);
        }
        Arrays.fill(places, 0);
    }

    private static int triedOf(int columns) {
        return (int) Math.min(columns, Math.clamp(Math.ceil(SHARE_OF_COLUMNS * columns), 3, MOST_COLUMNS));
    }

    private void descend(Split split, int leaves) {
        for (int at = 0; at < size; at++) {
            places[at] += leaves * split.answer(rows[at]);
        }
    }

    private void search(BinnedColumn column, int leaves, List<Split> earlier) {
        count(column, leaves);
        Arrays.fill(below, 0, leaves, 0);
        for (int bin = 0; bin < column.bins(); bin++) {
            addBin(bin, leaves);
        }
        System.arraycopy(below, 0, totals, 0, leaves);
        Arrays.fill(below, 0, leaves, 0);
        for (int bin = 0; bin < column.bins() - 1; bin++) {
            if (addBin(bin, leaves)) {
                consider(column, 0, bin, gainOf(below, 0, leaves), earlier);
                if (column.singlesOut() && bin > 0) {
                    consider(column, bin, bin, gainOf(histogram, bin * leaves, leaves), earlier);
                }
            }
        }
    }

    private void count(BinnedColumn column, int leaves) {
        Arrays.fill(histogram, 0, column.bins() * leaves, 0);
        byte[] codes = column.codes(tree);
        for (int at = 0; at < size; at++) {
            histogram[codes[rows[at]] * leaves + places[at]] += pairs[at];
        }
    }

    /** Returns whether it has any row. */
    private boolean addBin(int bin, int leaves) {
        long any = 0;
        for (int leaf = 0; leaf < leaves; leaf++) {
            below[leaf] += histogram[bin * leaves + leaf];
            any |= histogram[bin * leaves + leaf];
        }
        return any != 0;
    }

    /** Of a split that puts these sums on one side, and the rest of each leaf on the other. */
    private double gainOf(long[] side, int first, int leaves) {
        double gain = 0;
        for (int leaf = 0; leaf < leaves; leaf++) {
            long own = side[first + leaf];
            long other = totals[leaf] - own;
            double slope = (int) (own >> Integer.SIZE) * slopeUnit;
            double bend = (int) own * bendUnit + Booster.LEAF_PENALTY;
            double otherSlope = (int) (other >> Integer.SIZE) * slopeUnit;
            double otherBend = (int) other * bendUnit + Booster.LEAF_PENALTY;
            gain += (slope * slope * otherBend + otherSlope * otherSlope * bend) / (bend * otherBend);
        }
        return gain;
    }

    private void consider(BinnedColumn column, int low, int high, double gain, List<Split> earlier) {
        if (gain > bestGain) {
            var split = new Split(column, column.codes(tree), low, high);
            if (!earlier.contains(split)) {
                best = split;
                bestGain = gain;
            }
        }
    }
}
