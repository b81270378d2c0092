package dev.sparrow.config.internal;

import java.util.Map;

/**
 * How a table is used.
 *
 * @param features how many bags of each example it serves
 * @param distinctIds how many ids there are in all
 * @param frequencies how often they come
 * @param idsPerBatch the most that a batch can hold, or 0 if no input has been measured
 */
public record TableLoad(
        int features, double idsPerExample, double distinctIds, IdFrequencies frequencies, long idsPerBatch) {
    private static final double USUAL_SKEW = 1.05;

    /** Stands for the ids of an exact table that no input has been measured for. */
    public static final long USUAL_IDS = 1 << 20;

    /** With ids that follow a power law. */
    public TableLoad(int features, double idsPerExample, double distinctIds, double skew) {
        this(features, idsPerExample, distinctIds, IdFrequencies.ofPowerLaw(distinctIds, skew), 0);
    }

    public TableLoad withRoomFor(long ids) {
        return new TableLoad(features, idsPerExample, distinctIds, frequencies, Math.max(idsPerBatch, ids));
    }

    /** The most ids that a batch can hold for these tables together. */
    public static long idsPerBatch(Map<String, TableLoad> loads) {
        return loads.values().stream().mapToLong(TableLoad::idsPerBatch).sum();
    }

    /** With no data to go by: one id in each bag, an id for each row, and the skew of a click log. */
    public static TableLoad guess(TableSpec table, int features) {
        return new TableLoad(features, features, table.isExact() ? USUAL_IDS : (double) table.rows(), USUAL_SKEW);
    }
}
