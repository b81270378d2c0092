package dev.sparrow.device.internal.kernel;

import jdk.incubator.vector.FloatVector;

/** The register tile of a dense product for rows that are left over, or scored alone: 1 row by 4 vectors, summed in order of k. */
final class RowTile {
    private static final int COLUMNS = 4 * Lanes.COUNT;

    private final long rowStep;
    private final long depthStep;
    private final long sumStep;

    /** The steps are those of a {@link DenseTile}. */
    RowTile(long rowStep, long depthStep, long sumStep) {
        this.rowStep = rowStep;
        this.depthStep = depthStep;
        this.sumStep = sumStep;
    }

    /**
     * Adds the rows from {@code firstRow} to {@code endRow} times the first columns of a panel to their sums, or replaces those if
     * {@code fresh}. One method, so that it is too long to be inlined, as {@link Lanes} explains.
     */
    void multiply(long left, int firstRow, int endRow, long panel, int depth, int width, long sums, boolean fresh) {
        if (width > Panels.COLUMNS || depth > Panels.MAX_DEPTH) {
            throw new IllegalArgumentException(depth + " lines of " + width + " are more than a panel");
        }
        long step = depthStep;
        for (int row = firstRow; row < endRow; row++) {
            for (long column = 0; column < width; column += COLUMNS) {
                long target = sums + row * sumStep + column * Float.BYTES;
                long start = fresh ? Lanes.ZEROS : target;
                FloatVector s0 = Lanes.load(start, 0);
                FloatVector s1 = Lanes.load(start, Lanes.COUNT);
                FloatVector s2 = Lanes.load(start, 2L * Lanes.COUNT);
                FloatVector s3 = Lanes.load(start, 3L * Lanes.COUNT);
                long line = panel + column * Float.BYTES;
                long at = left + row * rowStep;
                for (long end = at + depth * step; at < end; at += step, line += Panels.LINE_BYTES) {
                    FloatVector value = Lanes.allFrom(at);
                    s0 = value.fma(Lanes.load(line, 0), s0);
                    s1 = value.fma(Lanes.load(line, Lanes.COUNT), s1);
                    s2 = value.fma(Lanes.load(line, 2L * Lanes.COUNT), s2);
                    s3 = value.fma(Lanes.load(line, 3L * Lanes.COUNT), s3);
                }
                Lanes.store(target, 0, s0);
                Lanes.store(target, Lanes.COUNT, s1);
                Lanes.store(target, 2L * Lanes.COUNT, s2);
                Lanes.store(target, 3L * Lanes.COUNT, s3);
            }
        }
    }
}
