package dev.sparrow.model.internal.events;

import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.schema.Retrieval;

/** Adds what two towers read to a row, in the order of the schema, for training and serving alike. Thread-safe. */
public final class TowerInputs {
    private static final int FIRST_KEY = Float.floatToRawIntBits(1);

    private final Events events;
    private final int candidates;
    private final int columnBags;

    /** For each recency, what an item so many events back weighs. */
    private final float[][] weights;

    /** For each recency and each length, the factor that gives those weights the length 1. */
    private final float[][] scales;

    public TowerInputs(Retrieval retrieval, Events events) {
        this.events = events;
        candidates = retrieval.candidates();
        columnBags = retrieval.partTables().size() - 1;
        weights = new float[retrieval.recencies().size()][];
        scales = new float[weights.length][];
        for (int sum = 0; sum < weights.length; sum++) {
            Retrieval.Recency recency = retrieval.recencies().get(sum);
            weights[sum] = new float[recency.length()];
            scales[sum] = new float[recency.length() + 1];
            double squares = 0;
            for (int back = 0; back < recency.length(); back++) {
                double weight = StrictMath.pow(recency.decay(), back);
                squares += weight * weight;
                weights[sum][back] = (float) weight;
                scales[sum][back + 1] = (float) (1 / Math.sqrt(squares));
            }
        }
    }

    /** The keys of so many items, the latest first. */
    public void addHistory(EncodedRows rows, long[] keys, int count) {
        for (int sum = 0; sum < weights.length; sum++) {
            int length = Math.min(count, weights[sum].length);
            for (int back = 0; back < length; back++) {
                rows.addId(keys[back]);
                rows.weighLastId(weights[sum][back] * scales[sum][length]);
            }
            rows.endBag();
        }
    }

    /** Without its id, an item is known by its columns alone. The correction is taken from its scores in training. */
    public void addCandidate(EncodedRows rows, int item, boolean withId, float correction) {
        if (withId) {
            rows.addId(events.key(item));
        }
        rows.endBag();
        events.columns().addTo(rows, item, columnBags);
        rows.addNumber(Float.intBitsToFloat(FIRST_KEY + item));
        rows.addNumber(correction);
    }

    /** Ends a row that has so many candidates, with empty ones for the rest. */
    public void endRow(EncodedRows rows, int added) {
        for (int candidate = added; candidate < candidates; candidate++) {
            for (int bag = 0; bag <= columnBags; bag++) {
                rows.endBag();
            }
            rows.addNumber(0);
            rows.addNumber(0);
        }
        rows.setLabel(0, 1);
        rows.endRow();
    }
}
