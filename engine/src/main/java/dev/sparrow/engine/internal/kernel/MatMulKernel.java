package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * A matrix product. The right side is packed once; then each part packs some rows of the left side and computes one
 * block of the result. Each cell is summed in order of k, so the blocks' sizes change no bit.
 */
final class MatMulKernel {
    private static final int MIN_BLOCK_ROWS = 16;
    private static final int MAX_BLOCK_COLUMNS = 512;
    private static final int PARTS_PER_THREAD = 2;
    /** With fewer columns, looking for zeros costs more than skipping them saves. */
    private static final int COLUMNS_WORTH_SKIPPING = 128;

    private final Matrix a;
    private final Panels panels;
    private final Matrix result;
    private final Op.Epilogue epilogue;
    private final int blockRows;
    private final int blockColumns;

    MatMulKernel(Op.MatMul op, Panels panels, int threads) {
        a = op.a();
        this.panels = panels;
        result = op.result();
        epilogue = op.epilogue();
        int rows = LeftBlock.MAX_ROWS;
        int columns = Math.min(MAX_BLOCK_COLUMNS, wholePanels(result.columns()));
        while (threads > 1 && blocks(rows, columns) < PARTS_PER_THREAD * threads && rows > MIN_BLOCK_ROWS) {
            if (columns > 4 * rows) {
                columns = wholePanels(columns / 2);
            } else {
                rows /= 2;
            }
        }
        blockRows = rows;
        blockColumns = columns;
    }

    /** To run once the panels have been packed. */
    Task multiply() {
        return new Task(blocks(blockRows, blockColumns), this::multiplyBlock);
    }

    private static int wholePanels(int columns) {
        return Math.ceilDiv(columns, Tile.COLUMNS) * Tile.COLUMNS;
    }

    private int blocks(int rows, int columns) {
        return Math.ceilDiv(result.rows(), rows) * Math.ceilDiv(result.columns(), columns);
    }

    private void multiplyBlock(int block, Scratch scratch) {
        int rowBlocks = Math.ceilDiv(result.rows(), blockRows);
        int firstRow = block % rowBlocks * blockRows;
        int firstColumn = block / rowBlocks * blockColumns;
        int rows = Math.min(blockRows, result.rows() - firstRow);
        int columns = Math.min(blockColumns, result.columns() - firstColumn);
        // One spare line, or all the panels' lines for one row would fall into the same cache set.
        int panelLines = blockRows + 1;
        float[] sums = scratch.floats(Scratch.Use.PRODUCT, panelLines * blockColumns);
        int depth = a.columns();
        int slice = Math.ceilDiv(depth, Math.ceilDiv(depth, Tile.MAX_DEPTH));
        LeftBlock left = scratch.leftBlock();
        for (int k = 0; k < depth; k += slice) {
            left.pack(a, firstRow, rows, k, Math.min(slice, depth - k), result.columns() >= COLUMNS_WORTH_SKIPPING);
            for (int column = 0; column < columns; column += Tile.COLUMNS) {
                left.multiply(
                        panels.values(), panels.offset(firstColumn + column, k), sums, column * panelLines, k == 0);
            }
        }
        float[] line = scratch.floats(Scratch.Use.LINE, MAX_BLOCK_COLUMNS);
        for (int row = 0; row < rows; row++) {
            Panels.readLine(sums, row, panelLines, columns, line);
            store(line, firstRow + row, firstColumn, columns);
        }
    }

    private void store(float[] line, int row, int firstColumn, int count) {
        long target = result.address(row, firstColumn);
        switch (epilogue) {
            case Op.Epilogue.None _ -> Lanes.write(line, 0, target, count);
            case Op.Epilogue.ReluGradient gate ->
                Lanes.writeGated(line, 0, gate.output().address(row, firstColumn), target, count);
            case Op.Epilogue.Bias bias ->
                storeBiased(
                        line,
                        bias.bias().address() + (long) firstColumn * Float.BYTES,
                        bias.relu() ? 0 : Float.NEGATIVE_INFINITY,
                        target,
                        count);
        }
    }

    /** A comparison rather than a maximum: that is quicker, and still lets a NaN through to the loss. */
    private static void storeBiased(float[] line, long bias, float floor, long target, int count) {
        int i = 0;
        for (; i < Lanes.whole(count); i += Lanes.COUNT) {
            FloatVector value = Lanes.load(line, i).add(Lanes.load(bias, i));
            Lanes.store(target, i, value.blend(floor, value.compare(VectorOperators.LT, floor)));
        }
        for (; i < count; i++) {
            float value = line[i] + Memory.floatAt(bias, i);
            Memory.setFloat(target, i, value < floor ? floor : value);
        }
    }
}
