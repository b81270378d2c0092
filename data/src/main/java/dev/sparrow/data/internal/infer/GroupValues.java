package dev.sparrow.data.internal.infer;

/** The values that a column has in one group of rows: in those with one value of the label. */
final class GroupValues {
    private final CellSample sample;
    private long rows;
    private long missing;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    GroupValues(int sampled) {
        sample = new CellSample(sampled);
    }

    void add(long token, byte level) {
        rows++;
        if (token == Tokens.MISSING) {
            missing++;
        } else {
            lowest = Math.min(lowest, token);
            highest = Math.max(highest, token);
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

    long[] sampledTokens() {
        return sample.values();
    }
}
