package dev.sparrow.data.internal.input;

import dev.sparrow.engine.internal.hash.Hashes;
import java.util.stream.LongStream;

/** Which rows a pass takes. A hash of a row's position decides whether it is held out, whatever the seed. */
public record Split(double holdout, boolean takesHeldOut) {
    public static final Split ALL = new Split(0, false);

    private static final long KEY = Hashes.text("holdout");

    public static Split training(double holdout) {
        return new Split(holdout, false);
    }

    public static Split heldOut(double holdout) {
        return new Split(holdout, true);
    }

    boolean takes(long row) {
        return (Hashes.fraction(Hashes.at(KEY, row)) < holdout) == takesHeldOut;
    }

    public long countIn(Log log) {
        return LongStream.range(0, log.rows()).filter(this::takes).count();
    }
}
