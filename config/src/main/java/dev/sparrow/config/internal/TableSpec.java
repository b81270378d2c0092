package dev.sparrow.config.internal;

/**
 * An embedding table with nothing left to infer.
 *
 * @param initRange a cell starts between minus and plus this value
 */
public record TableSpec(
        String name, long rows, int dim, IdMapping ids, Optimizer optimizer, float learningRate, float initRange) {
    public static final long MAX_ROWS = 1L << 44;
    public static final int MAX_DIM = 4096;

    /** A record is a row's weights followed by its optimizer state. */
    public int recordBytes() {
        return optimizer.recordBytes(dim);
    }

    public TableSpec withoutState() {
        return new TableSpec(name, rows, dim, ids, Optimizer.SGD, 0, initRange);
    }
}
