package dev.sparrow.data.internal.duplicates;

/** How many rows of each label have the same features. */
record Cell(long positives, long negatives) {
    long rows() {
        return positives + negatives;
    }

    long rows(boolean positive) {
        return positive ? positives : negatives;
    }

    boolean isMixed() {
        return positives > 0 && negatives > 0;
    }
}
