package dev.sparrow.config.internal;

/**
 * How a table is used.
 *
 * @param features how many bags of each example it serves
 * @param distinctIds how many ids there are in all
 * @param skew the exponent of the power law that they follow
 */
public record TableLoad(int features, double idsPerExample, double distinctIds, double skew) {
    public static final double USUAL_SKEW = 1.05;

    /** With no data to go by: one id in each bag, an id for each row, and the skew of a click log. */
    public static TableLoad guess(TableSpec table, int features) {
        return new TableLoad(features, features, (double) table.rows(), USUAL_SKEW);
    }
}
