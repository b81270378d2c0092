package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * A matrix product. The right side is packed into panels once; then each part packs some rows of the left side and
 * computes one block of the result. Each cell is summed in order of k, so the blocks' sizes change no bit.
 */
final class MatMulKernel {
    private static final VectorSpecies<Float> TILE_COLUMN = FloatVector.SPECIES_128;
    private static final int MAX_BLOCK_ROWS = 64;
    private static final int MIN_BLOCK_ROWS = 16;
    private static final int MAX_BLOCK_COLUMNS = 512;
    private static final int PARTS_PER_THREAD = 4;
    private static final int PACK_DEPTH = 32;

    private final Matrix a;
    private final Matrix b;
    private final Matrix result;
    private final Op.Epilogue epilogue;
    private final int depth;
    private final int panelCount;
    private final float[] panels;
    private final int blockRows;
    private final int blockColumns;

    MatMulKernel(Op.MatMul op, Scratch shared, int threads) {
        a = op.a();
        b = op.b();
        result = op.result();
        epilogue = op.epilogue();
        depth = a.columns();
        panelCount = Math.ceilDiv(b.columns(), Tile.COLUMNS);
        panels = shared.floats(Scratch.Use.RIGHT, Math.multiplyExact(panelCount * Tile.COLUMNS, depth));
        int rows = MAX_BLOCK_ROWS;
        int columns = Math.min(MAX_BLOCK_COLUMNS, panelCount * Tile.COLUMNS);
        while (threads > 1 && blocks(rows, columns) < PARTS_PER_THREAD * threads && rows > MIN_BLOCK_ROWS) {
            if (columns > rows) {
                columns = Math.ceilDiv(columns / 2, Tile.COLUMNS) * Tile.COLUMNS;
            } else {
                rows /= 2;
            }
        }
        blockRows = rows;
        blockColumns = columns;
    }

    List<Task> tasks() {
        Task pack = b.transposed()
                ? new Task(panelCount, (panel, _) -> packColumns(panel))
                : Task.ranges(depth, PACK_DEPTH, (from, to, _) -> packRows(from, to));
        return List.of(pack, new Task(blocks(blockRows, blockColumns), this::multiplyBlock));
    }

    private int blocks(int rows, int columns) {
        return Math.ceilDiv(result.rows(), rows) * Math.ceilDiv(result.columns(), columns);
    }

    // A last, narrow panel keeps old values in its unused columns, and so do unused rows of the left side. They only
    // reach cells that are never stored, but are cleared so that they cannot be slow subnormals.
    private void packRows(int from, int to) {
        for (int panel = 0; panel < panelCount; panel++) {
            int first = panel * Tile.COLUMNS;
            int width = Math.min(Tile.COLUMNS, b.columns() - first);
            int at = (panel * depth + from) * Tile.COLUMNS;
            if (width == Tile.COLUMNS) {
                packWholeRows(b.address(from, first), to - from, at);
                continue;
            }
            Arrays.fill(panels, at, at + (to - from) * Tile.COLUMNS, 0);
            for (int k = from; k < to; k++, at += Tile.COLUMNS) {
                Lanes.read(b.address(k, first), panels, at, width);
            }
        }
    }

    private void packWholeRows(long source, int count, int at) {
        long stride = b.stride();
        for (int k = 0; k < count; k++) {
            Lanes.load(source, k * stride).intoArray(panels, at + k * Tile.COLUMNS);
            Lanes.load(source, k * stride + Lanes.COUNT).intoArray(panels, at + k * Tile.COLUMNS + Lanes.COUNT);
        }
    }

    private void packColumns(int panel) {
        int first = panel * Tile.COLUMNS;
        int width = Math.min(Tile.COLUMNS, b.columns() - first);
        int at = first * depth;
        if (width < Tile.COLUMNS) {
            Arrays.fill(panels, at, at + depth * Tile.COLUMNS, 0);
        }
        for (int from = 0; from < depth; from += Tile.MAX_DEPTH) {
            int count = Math.min(Tile.MAX_DEPTH, depth - from);
            for (int column = 0; column < width; column++) {
                packColumn(b.address(from, first + column), count, at + from * Tile.COLUMNS + column);
            }
        }
    }

    private void packColumn(long source, int count, int at) {
        for (int k = 0; k < count; k++) {
            panels[at + k * Tile.COLUMNS] = Memory.floatAt(source, k);
        }
    }

    private void multiplyBlock(int block, Scratch scratch) {
        int rowBlocks = Math.ceilDiv(result.rows(), blockRows);
        int firstRow = block % rowBlocks * blockRows;
        int firstColumn = block / rowBlocks * blockColumns;
        int rows = Math.min(blockRows, result.rows() - firstRow);
        int columns = Math.min(blockColumns, result.columns() - firstColumn);
        int stride = blockColumns + Lanes.COUNT;
        float[] left = scratch.floats(Scratch.Use.LEFT, MAX_BLOCK_ROWS * Tile.ROW_STRIDE);
        float[] sums = scratch.floats(Scratch.Use.PRODUCT, blockRows * stride);
        Arrays.fill(sums, 0, blockRows * stride, 0);
        int slice = Math.ceilDiv(depth, Math.max(1, Math.ceilDiv(depth, Tile.MAX_DEPTH)));
        for (int k = 0; k < depth; k += slice) {
            int count = Math.min(slice, depth - k);
            packLeft(firstRow, rows, k, count, left);
            for (int column = 0; column < columns; column += Tile.COLUMNS) {
                int panel = (firstColumn + column) * depth + k * Tile.COLUMNS;
                multiplyPanel(left, rows, panel, count, sums, column, stride);
            }
        }
        for (int row = 0; row < rows; row++) {
            store(sums, row * stride, firstRow + row, firstColumn, columns);
        }
    }

    private void multiplyPanel(float[] left, int rows, int panel, int count, float[] sums, int column, int stride) {
        for (int row = 0; row < rows; row += Tile.ROWS) {
            if (a.transposed()) {
                Tile.interleaved(
                        left, row * Tile.ROW_STRIDE, panels, panel, count, sums, row * stride + column, stride);
            } else {
                Tile.byRows(left, row * Tile.ROW_STRIDE, panels, panel, count, sums, row * stride + column, stride);
            }
        }
    }

    private void packLeft(int firstRow, int rows, int firstK, int count, float[] left) {
        int wholeRows = rows & -Tile.ROWS;
        if (wholeRows < rows) {
            Arrays.fill(left, wholeRows * Tile.ROW_STRIDE, (wholeRows + Tile.ROWS) * Tile.ROW_STRIDE, 0);
        }
        if (a.transposed()) {
            for (int k = 0; k < count; k++) {
                interleave(a.address(firstRow, firstK + k), rows, left, k * Tile.ROWS);
            }
        } else {
            for (int row = 0; row < rows; row++) {
                Lanes.read(a.address(firstRow + row, firstK), left, row * Tile.ROW_STRIDE, count);
            }
        }
    }

    private static void interleave(long source, int rows, float[] left, int at) {
        int wholeRows = rows & -Tile.ROWS;
        for (int row = 0; row < wholeRows; row += Tile.ROWS) {
            FloatVector.fromMemorySegment(
                            TILE_COLUMN, Memory.ALL, source + (long) row * Float.BYTES, ByteOrder.nativeOrder())
                    .intoArray(left, at + row * Tile.ROW_STRIDE);
        }
        for (int row = wholeRows; row < rows; row++) {
            left[at + wholeRows * Tile.ROW_STRIDE + row - wholeRows] = Memory.floatAt(source, row);
        }
    }

    private void store(float[] sums, int at, int row, int firstColumn, int count) {
        long target = result.address(row, firstColumn);
        switch (epilogue) {
            case Op.Epilogue.None _ -> Lanes.write(sums, at, target, count);
            case Op.Epilogue.ReluGradient gate ->
                Lanes.writeGated(sums, at, gate.output().address(row, firstColumn), target, count);
            case Op.Epilogue.Bias bias ->
                storeBiased(
                        sums,
                        at,
                        bias.bias().address() + (long) firstColumn * Float.BYTES,
                        bias.relu() ? 0 : Float.NEGATIVE_INFINITY,
                        target,
                        count);
        }
    }

    /** A comparison rather than a maximum: that is quicker, and still lets a NaN through to the loss. */
    private static void storeBiased(float[] sums, int at, long bias, float floor, long target, int count) {
        int i = 0;
        for (; i < Lanes.whole(count); i += Lanes.COUNT) {
            FloatVector value = Lanes.load(sums, at + i).add(Lanes.load(bias, i));
            Lanes.store(target, i, value.blend(floor, value.compare(VectorOperators.LT, floor)));
        }
        for (; i < count; i++) {
            float value = sums[at + i] + Memory.floatAt(bias, i);
            Memory.setFloat(target, i, value < floor ? floor : value);
        }
    }
}
