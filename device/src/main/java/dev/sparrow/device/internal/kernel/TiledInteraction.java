package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;

/** The pairwise dot products of each example as one small product on tiles, for scoring fewer examples than fill the lanes. */
final class TiledInteraction {
    private static final int EXAMPLES_PER_PART = 32;

    private final Op.Interact op;
    private final int count;
    private final int dim;
    private final long vectorBytes;
    private final int firstProduct;
    private final long sumStep;
    private final int tileRows;
    private final DenseTile tile;

    TiledInteraction(Op.Interact op) {
        this.op = op;
        dim = op.dim();
        count = op.vectors().columns() / dim;
        vectorBytes = (long) dim * Float.BYTES;
        firstProduct = op.leadingDense() ? dim : 0;
        sumStep = (long) Math.ceilDiv(count, DenseTile.COLUMNS) * DenseTile.COLUMNS * Float.BYTES;
        tileRows = count < DenseTile.ROWS ? 1 : DenseTile.ROWS;
        tile = tileRows == 1 ? new DenseTile(0, Float.BYTES, 0) : new DenseTile(vectorBytes, Float.BYTES, sumStep);
    }

    Task forward() {
        return Task.ranges(op.vectors().rows(), EXAMPLES_PER_PART, (from, to, scratch) -> {
            long panel = scratch.address(Scratch.Use.PANEL, (long) dim * Panels.COLUMNS);
            long sums = scratch.address(Scratch.Use.PRODUCT, (count + 1) * sumStep / Float.BYTES);
            for (int example = from; example < to; example++) {
                long vectors = op.vectors().address(example, 0);
                Lanes.copy(vectors, op.result().address(example, 0), firstProduct);
                for (int first = 0; first < count; first += DenseTile.COLUMNS) {
                    multiplyStrip(vectors, first, Math.min(count, first + DenseTile.COLUMNS), panel, sums);
                }
                collectPairs(sums, op.result().address(example, firstProduct));
            }
        });
    }

    /** The products of the vectors before {@code end} with those from {@code first} on. The last tile is moved back until it is whole. */
    private void multiplyStrip(long vectors, int first, int end, long panel, long sums) {
        Transposer.transpose(vectors + first * vectorBytes, vectorBytes, end - first, dim, panel, Panels.LINE_BYTES);
        long strip = sums + (long) first * Float.BYTES;
        for (int next = 0; next < end - 1; next += tileRows) {
            int row = Math.min(next, count - tileRows);
            tile.multiply(vectors + row * vectorBytes, panel, dim, strip + row * sumStep, true);
        }
    }

    /** Copies whole vectors where the pairs that follow will overwrite what is too much. */
    private void collectPairs(long sums, long products) {
        int pairs = count * (count - 1) / 2;
        int at = 0;
        for (int i = 0; i < count - 1; i++) {
            int length = count - 1 - i;
            int padded = Lanes.whole(length + Lanes.COUNT - 1);
            Lanes.copy(
                    sums + i * sumStep + (i + 1L) * Float.BYTES,
                    products + (long) at * Float.BYTES,
                    at + padded <= pairs ? padded : length);
            at += length;
        }
    }
}
