package dev.sparrow.data.internal.stream;

import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.EncodedRows;

/** Finds an example whose gradient could overflow. It would end the run, and again after every restart. */
final class Outliers {
    static final String REASON = "a label, a weight or a number is so large that learning it would wreck the model.";

    /** A number label counts in its deviations. */
    private static final float MOST_TARGET = 1e6f;

    private static final float MOST_NUMBER = 1e12f;

    private Outliers() {}

    static boolean isOne(EncodedRows rows, int row, BatchFormat format) {
        boolean isSound = true;
        for (int label = 0; label < format.labels(); label++) {
            isSound &= Math.abs(rows.label(row, label)) <= MOST_TARGET && rows.labelWeight(row, label) <= MOST_TARGET;
        }
        for (int number = 0; number < format.numbers(); number++) {
            isSound &= Math.abs(rows.number(row, number)) <= MOST_NUMBER;
        }
        return !isSound;
    }
}
