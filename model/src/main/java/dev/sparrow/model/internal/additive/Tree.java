package dev.sparrow.model.internal.additive;

import java.util.List;

/** An oblivious tree: all rows answer the same questions. Answer {@code k} is bit {@code k} of the number of a row's leaf. */
@SuppressWarnings("ArrayRecordComponent") // Trees are never compared, and nothing changes the leaves.
public record Tree(List<Split> splits, float[] leaves) {
    public static final int MOST_DEPTH = 10;

    /** Asks whether the term's value is from {@code low} to {@code high}. */
    public record Split(Term term, int low, int high) {}

    public Tree times(double factor) {
        float[] scaled = new float[leaves.length];
        for (int leaf = 0; leaf < scaled.length; leaf++) {
            scaled[leaf] = (float) (factor * leaves[leaf]);
        }
        return new Tree(splits, scaled);
    }
}
