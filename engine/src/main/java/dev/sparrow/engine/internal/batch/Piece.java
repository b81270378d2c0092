package dev.sparrow.engine.internal.batch;

import java.util.function.IntUnaryOperator;

/**
 * The examples of a batch that one process has read.
 *
 * @param placeOf where each of them stands in the whole batch, ascending
 */
public record Piece(Batch rows, IntUnaryOperator placeOf, int examplesInAll) {
    public static Piece whole(Batch batch) {
        return new Piece(batch, IntUnaryOperator.identity(), batch.examples());
    }

    /** How many of its examples stand before this place. */
    public int countBefore(int place) {
        int low = 0;
        for (int high = rows.examples(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (placeOf.applyAsInt(middle) < place) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
