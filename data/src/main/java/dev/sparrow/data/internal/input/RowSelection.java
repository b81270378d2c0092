package dev.sparrow.data.internal.input;

import dev.sparrow.data.internal.source.BlockPiece;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which rows of one block a pass takes. One thread reuses it for block after block. */
final class RowSelection {
    private final RowMask skipped = new RowMask();
    private final RowMask heldOut = new RowMask();
    private final RowMask validation = new RowMask();
    private final RowMask usable = new RowMask();
    private final RowMask inSlice = new RowMask();
    private final RowMask taken = new RowMask();

    void find(Dataset dataset, Split split, long slice, int slices) {
        long block = slice / slices;
        List<BlockPiece> pieces = dataset.piecesOf(block);
        long firstRow = pieces.getFirst().firstRow();
        int end = pieces.getLast().offset() + pieces.getLast().rows();
        dataset.findSkipped(block, skipped);
        RowSides sides = dataset.sides().orElse(null);
        if (sides != null) {
            sides.read(block, heldOut, validation);
        }
        usable.setToOthers(skipped, end);
        choose(split, sides, firstRow, (int) (slice % slices), end, slices);
    }

    private void choose(Split split, @Nullable RowSides sides, long firstRow, int first, int end, int step) {
        inSlice.clear();
        taken.clear();
        for (int row = first; row < end; row += step) {
            if (usable.has(row)) {
                inSlice.add(row);
                double draw = Split.drawOf(firstRow + row);
                if (split.takes(sides == null ? draw : sides.drawWithin(heldOut.has(row), validation.has(row), draw))) {
                    taken.add(row);
                }
            }
        }
    }

    /** All that are neither bad nor copies. */
    RowMask usable() {
        return usable;
    }

    /** The usable rows of the slice. */
    RowMask inSlice() {
        return inSlice;
    }

    /** Those of the slice that the split takes. */
    RowMask taken() {
        return taken;
    }
}
