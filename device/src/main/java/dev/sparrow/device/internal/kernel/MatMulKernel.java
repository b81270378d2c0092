package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;

/**
 * A matrix product, in parts that each compute one block of the result, panel by panel. Each cell is summed in order of
 * k, so neither the blocks' sizes nor the choice of kernel changes a bit.
 */
final class MatMulKernel {
    static final int MAX_BLOCK_ROWS = 128;
    private static final int MIN_BLOCK_ROWS = 32;
    private static final int MAX_BLOCK_COLUMNS = 512;
    private static final int PARTS_PER_THREAD = 2;
    private static final int CACHE_LINE_FLOATS = 16;

    /** Measured, in columns of a dense tile: what a value that is kept costs for each column, and what finding it does. */
    private static final float SPARSE_COLUMN_COST = 1.3f;

    private static final int PACKING_COST = 2 * Lanes.COUNT;
    private static final int SAMPLES = 128;

    private final Matrix a;
    private final Panels panels;
    private final Matrix result;
    private final Op.Epilogue epilogue;
    private final int blockRows;
    private final int blockColumns;

    /** With a spare cache line, or the rows of a panel's sums would crowd into few cache sets. */
    private final long sumStride;

    private final DenseTile fourRows;
    private final RowTile oneRow;
    private final WideTile fourWideRows;

    MatMulKernel(Op.MatMul op, Panels panels, int threads) {
        a = op.a();
        this.panels = panels;
        result = op.result();
        epilogue = op.epilogue();
        int rows = MAX_BLOCK_ROWS;
        int columns = Math.min(MAX_BLOCK_COLUMNS, roundUp(result.columns(), Panels.COLUMNS));
        // Each block of rows reads the whole right side. That of a weight gradient is as large as the batch.
        int parts = a.transposed() ? threads : PARTS_PER_THREAD * threads;
        while (threads > 1 && blocks(rows, columns) < parts && rows > MIN_BLOCK_ROWS) {
            rows /= 2;
        }
        while (blocks(rows, columns) < threads && columns > Panels.COLUMNS) {
            columns = roundUp(columns / 2, Panels.COLUMNS);
        }
        blockRows = rows;
        blockColumns = columns;
        sumStride = (long) (columns + CACHE_LINE_FLOATS) * Float.BYTES;
        long depthStep = a.address(0, 1) - a.address(0, 0);
        long rowStep = a.address(1, 0) - a.address(0, 0);
        fourRows = new DenseTile(rowStep, depthStep, sumStride);
        fourWideRows = new WideTile(rowStep, depthStep, sumStride);
        oneRow = new RowTile(rowStep, depthStep, sumStride);
    }

    /** To run once the panels have been packed. */
    Task multiply() {
        return new Task(blocks(blockRows, blockColumns), this::multiplyBlock);
    }

    /** All columns of up to {@link #MAX_BLOCK_ROWS} rows. */
    void multiplyRows(int from, int to, Scratch scratch) {
        for (int column = 0; column < result.columns(); column += blockColumns) {
            multiplyBlock(from, to - from, column, scratch);
        }
    }

    private static int roundUp(int count, int unit) {
        return Math.ceilDiv(count, unit) * unit;
    }

    private int blocks(int rows, int columns) {
        return Math.ceilDiv(result.rows(), rows) * Math.ceilDiv(result.columns(), columns);
    }

    private void multiplyBlock(int block, Scratch scratch) {
        int rowBlocks = Math.ceilDiv(result.rows(), blockRows);
        int firstRow = block % rowBlocks * blockRows;
        multiplyBlock(
                firstRow, Math.min(blockRows, result.rows() - firstRow), block / rowBlocks * blockColumns, scratch);
    }

    private void multiplyBlock(int firstRow, int rows, int firstColumn, Scratch scratch) {
        int columns = Math.min(blockColumns, result.columns() - firstColumn);
        long sums = scratch.address(Scratch.Use.PRODUCT, rows * sumStride / Float.BYTES);
        SparseRows sparse = skippingPays(firstRow, rows, columns) ? scratch.sparseRows() : null;
        // Written by the kernel itself, these columns meet their cache misses while it computes.
        int direct = sparse != null && epilogue instanceof Op.Epilogue.None ? columns & -Panels.COLUMNS : 0;
        int slice = roundUp(Math.ceilDiv(a.columns(), Math.ceilDiv(a.columns(), Panels.MAX_DEPTH)), Lanes.COUNT);
        for (int k = 0; k < a.columns(); k += slice) {
            int depth = Math.min(slice, a.columns() - k);
            if (sparse != null) {
                sparse.pack(a, firstRow, rows, k, depth);
            }
            for (int column = 0; column < columns; column += Panels.COLUMNS) {
                long panel = panels.panel(firstColumn + column, k, depth, scratch);
                long strip = sums + (long) column * Float.BYTES;
                if (sparse == null) {
                    multiplyDense(firstRow, rows, k, depth, panel, Math.min(Panels.COLUMNS, columns - column), strip);
                } else if (column < direct && k + depth == a.columns()) {
                    sparse.multiply(
                            panel,
                            strip,
                            sumStride,
                            k == 0,
                            result.address(firstRow, firstColumn + column),
                            (long) result.stride() * Float.BYTES);
                } else {
                    sparse.multiply(panel, strip, sumStride, k == 0, strip, sumStride);
                }
            }
        }
        Epilogues.store(
                epilogue,
                sums + (long) direct * Float.BYTES,
                sumStride,
                result,
                firstRow,
                rows,
                firstColumn + direct,
                columns - direct);
    }

    /** Judges by a sample of the block's left side. */
    private boolean skippingPays(int firstRow, int rows, int columns) {
        if (!SparseRows.AVAILABLE || 2 * columns <= Panels.COLUMNS) {
            return false;
        }
        if (rows < DenseTile.ROWS) {
            return true;
        }
        // Along the first stored lines, which the block is about to read anyway.
        int length = Math.min(SAMPLES, a.transposed() ? rows : a.columns());
        int lines = Math.min(SAMPLES / length, a.transposed() ? a.columns() : rows);
        int kept = 0;
        for (long line = 0; line < lines; line++) {
            for (int i = 0; i < length; i++) {
                kept += Memory.floatAt(a.address(firstRow, 0), line * a.stride() + i) == 0 ? 0 : 1;
            }
        }
        float sparseCost =
                SPARSE_COLUMN_COST * roundUp(columns, Panels.COLUMNS) * kept / (lines * length) + PACKING_COST;
        return sparseCost < roundUp(columns, DenseTile.COLUMNS);
    }

    private void multiplyDense(int firstRow, int rows, int k, int depth, long panel, int width, long sums) {
        int row = 0;
        for (; row + DenseTile.ROWS <= rows; row += DenseTile.ROWS) {
            long left = a.address(firstRow + row, k);
            long column = 0;
            for (; WideTile.AVAILABLE && width - column > DenseTile.COLUMNS; column += WideTile.COLUMNS) {
                long offset = column * Float.BYTES;
                fourWideRows.multiply(left, panel + offset, depth, sums + row * sumStride + offset, k == 0);
            }
            for (; column < width; column += DenseTile.COLUMNS) {
                long offset = column * Float.BYTES;
                fourRows.multiply(left, panel + offset, depth, sums + row * sumStride + offset, k == 0);
            }
        }
        oneRow.multiply(a.address(firstRow, k), row, rows, panel, depth, width, sums, k == 0);
    }
}
