package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.schema.Column;

/**
 * What is believed of a group of weights before the log is seen: a penalty, and how many weights' evidence that is worth. It
 * decides in a small log, and a large one outweighs it.
 */
record Prior(double count, double penalty) {
    private static final Prior NUMBER = new Prior(0.5, 2);
    /** The floats of a vector are alike, and each says little. */
    private static final Prior VECTOR = new Prior(8, 10);

    private static final Prior CATEGORY = new Prior(0.5, 3);
    /** A number's buckets only correct its line. */
    private static final Prior BUCKETS = new Prior(0.5, 25);
    /**
     * Every later row has the last time that training saw, so an effect that is mere chance would shift all their scores. This
     * prior lets one through at about three standard errors.
     */
    private static final Prior CLOCK = new Prior(1.5, 750);

    /** Of how far a weight has moved since the parent. */
    private static final Prior CHANGE = new Prior(1, 100);

    /** A cross is taken in on the log's evidence, and only corrects what its columns do alone. */
    static final Prior CROSS = new Prior(0.5, 200);

    static Prior ofNumber(Column column, boolean hasParent) {
        return isClock(column) ? CLOCK : hasParent ? CHANGE : column instanceof Column.Vector ? VECTOR : NUMBER;
    }

    /** Of a column's ids that are new, or that the parent has. */
    static Prior ofIds(Column column, boolean inherited) {
        return isClock(column) ? CLOCK : inherited ? CHANGE : hasBuckets(column) ? BUCKETS : CATEGORY;
    }

    static Prior ofCross(boolean inherited) {
        return inherited ? CHANGE : CROSS;
    }

    private static boolean isClock(Column column) {
        return column instanceof Column.Numeric number && number.range().isUnixTime();
    }

    private static boolean hasBuckets(Column column) {
        return column instanceof Column.Numeric number && number.embedding() instanceof Column.Embedding.Buckets;
    }
}
