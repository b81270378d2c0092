package dev.sparrow.data.internal.input;

import dev.sparrow.device.internal.hash.Hashes;

/**
 * Which rows a pass takes, by each row's draw from 0 up to 1. That is a hash of its position, whatever the seed, which
 * {@link RowSides} move into the range of the row's side.
 */
public record Split(double from, double to, boolean takesHeldOut) {
    public static final Split ALL = training(0);
    private static final long KEY = Hashes.text("holdout");

    /** {@code heldOut} counts the validation rows too. */
    public static Split training(double heldOut) {
        return new Split(0, heldOut, false);
    }

    public static Split heldOut(double holdout) {
        return new Split(0, holdout, true);
    }

    /** A share of all rows that is neither trained on nor among the held-out ones that the run is judged by. */
    public static Split validation(double holdout, double share) {
        return new Split(holdout, holdout + share, true);
    }

    /** The share of all rows that it takes. */
    public double share() {
        double within = Math.min(1, to) - from;
        return takesHeldOut ? within : 1 - within;
    }

    static double drawOf(long row) {
        return Hashes.fraction(Hashes.at(KEY, row));
    }

    boolean takes(double draw) {
        return (draw >= from && draw < to) == takesHeldOut;
    }
}
