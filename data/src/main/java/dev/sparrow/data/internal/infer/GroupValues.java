package dev.sparrow.data.internal.infer;

import java.util.Arrays;
import java.util.OptionalLong;

/** The values that a column has in one group of rows: in those with one value of the label. */
final class GroupValues {
    /** The more columns there are, the smaller the sample, and the fewer values are counted. */
    private static final int SAMPLED_PER_COUNTED = 16;

    private final CellSample sample;
    private final ValueCounts counts;
    private long rows;
    private long missing;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    GroupValues(int sampled) {
        sample = new CellSample(sampled);
        counts = new ValueCounts(sampled / SAMPLED_PER_COUNTED);
    }

    void add(long token, byte level) {
        rows++;
        if (token == Tokens.MISSING) {
            missing++;
        } else {
            lowest = Math.min(lowest, token);
            highest = Math.max(highest, token);
            if (counts.isComplete()) {
                counts.add(token, 0);
            }
        }
        sample.add(token, level);
    }

    long rows() {
        return rows;
    }

    long missing() {
        return missing;
    }

    long filled() {
        return rows - missing;
    }

    /** Whether the filled cells differ. */
    boolean varies() {
        return lowest < highest;
    }

    /** The token of every filled cell, if there is one and they do not vary. */
    long onlyToken() {
        return lowest;
    }

    /** The rows that have this token: counted if the group has few values, and else estimated from the sample. */
    long rowsWith(long token) {
        if (counts.isComplete()) {
            return counts.count(token, 0);
        }
        long[] sampled = sample.values();
        return rows * Arrays.stream(sampled).filter(other -> other == token).count() / Math.max(1, sampled.length);
    }

    /** The token of most filled cells, if the group has few values and one such. */
    OptionalLong usualToken() {
        return counts.isComplete()
                ? Arrays.stream(sample.values())
                        .filter(token -> token != Tokens.MISSING && 2 * rowsWith(token) > filled())
                        .findAny()
                : OptionalLong.empty();
    }

    long[] sampledTokens() {
        return sample.values();
    }
}
