package dev.sparrow.model.internal.encoding;

import dev.sparrow.model.internal.schema.Column;
import org.jspecify.annotations.Nullable;

/** A column whose values lie in a caller's arrays, which are not copied. Each value means what it would in a map. */
@FunctionalInterface
public interface ArrayColumn {
    /** Adds the cell of one row. Throws {@link BadCellException} for a value that a column of this kind cannot take. */
    void add(int row, Column kind, Cells cells);

    /** Makes these rows the only cells. Throws {@link UnscorableRowException} for a bad value. */
    default void fill(int first, int count, Column kind, Cells cells) {
        cells.clear();
        try {
            for (int row = first; row < first + count; row++) {
                add(row, kind, cells);
            }
        } catch (BadCellException e) {
            throw UnscorableRowException.at(first + cells.size(), kind.name(), e.getMessage());
        }
    }

    static ArrayColumn of(long[] values) {
        return new ArrayColumn() {
            @Override
            public void add(int row, Column kind, Cells cells) {
                cells.addWhole(values[row]);
            }

            @Override
            public void fill(int first, int count, Column kind, Cells cells) {
                System.arraycopy(values, first, cells.fill(Cells.WHOLE, count), 0, count);
            }
        };
    }

    static ArrayColumn of(int[] values) {
        return new ArrayColumn() {
            @Override
            public void add(int row, Column kind, Cells cells) {
                cells.addWhole(values[row]);
            }

            @Override
            public void fill(int first, int count, Column kind, Cells cells) {
                long[] wide = cells.fill(Cells.WHOLE, count);
                for (int at = 0; at < count; at++) {
                    wide[at] = values[first + at];
                }
            }
        };
    }

    static ArrayColumn of(float[] values) {
        return (row, kind, cells) -> JavaValues.addFloat(values[row], kind, cells);
    }

    static ArrayColumn of(double[] values) {
        return (row, kind, cells) -> JavaValues.addDouble(values[row], kind, cells);
    }

    static ArrayColumn of(@Nullable String[] values) {
        return (row, kind, cells) -> JavaValues.add(values[row], kind, cells);
    }

    /** {@code starts} has the first item of each row's list, and one more for the end. */
    static ArrayColumn lists(ArrayColumn items, int[] starts) {
        return (row, kind, cells) -> {
            for (int item = starts[row]; item < starts[row + 1]; item++) {
                items.add(item, kind, cells.items());
            }
            cells.endList();
        };
    }

    /** The items of weighted lists. */
    static ArrayColumn weighted(ArrayColumn items, float[] weights) {
        return (item, kind, cells) -> {
            items.add(item, kind, cells);
            if (!Float.isFinite(weights[item])) {
                throw new BadCellException(
                        cells.string(cells.size() - 1) + "=" + weights[item], "has no finite number for its weight.");
            }
            cells.weighLast(weights[item]);
        };
    }

    static ArrayColumn vectors(float[] values, int length) {
        return (row, _, cells) -> {
            for (int at = row * length; at < (row + 1) * length; at++) {
                cells.items().addDouble(values[at]);
            }
            cells.endList();
        };
    }
}
