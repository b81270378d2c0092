package dev.sparrow.model;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.ArrayColumn;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows for a {@link Scorer}, as an array for each column. Nothing is boxed, so this is the quickest way to score many rows.
 *
 * {@snippet :
 * ColumnBatch candidates = ColumnBatch.builder(3)
 *         .column("item", new long[] {7, 8, 9})
 *         .column("price", new float[] {9.5f, 12, Float.NaN})
 *         .lists("genres", new String[] {"drama", "war", "comedy"}, new int[] {2, 0, 1})
 *         .build();
 * }
 *
 * <p>A value means what it would in a map. NaN, null and an empty list are missing values. Where some whole-number ids are
 * missing, give the column as lists of one id or none.
 *
 * <p>The values are not copied. They must not change during a call, and may be filled anew for the next.
 */
public final class ColumnBatch {
    private final int rows;
    private final Map<String, ArrayColumn> columns;

    private ColumnBatch(int rows, Map<String, ArrayColumn> columns) {
        this.rows = rows;
        this.columns = columns;
    }

    /** Starts a batch of so many rows. An array may be longer than they need. */
    public static Builder builder(int rows) {
        if (rows < 0) {
            throw new BadInputException("A batch cannot have " + rows + " rows.");
        }
        return new Builder(rows);
    }

    /** How many rows it has. */
    public int rows() {
        return rows;
    }

    Map<String, ArrayColumn> columns() {
        return columns;
    }

    /** Takes each column once. Its methods throw {@link BadInputException} for an array that is too short. For one thread. */
    public static final class Builder {
        private final int rows;
        private final Map<String, ArrayColumn> columns = new HashMap<>();

        private Builder(int rows) {
            this.rows = rows;
        }

        /** An id or a number for each row. */
        public Builder column(String name, long[] values) {
            return add(name, ArrayColumn.of(values), values.length, rows);
        }

        /** An id or a number for each row. */
        public Builder column(String name, int[] values) {
            return add(name, ArrayColumn.of(values), values.length, rows);
        }

        /** A number for each row. */
        public Builder column(String name, float[] values) {
            return add(name, ArrayColumn.of(values), values.length, rows);
        }

        /** A number for each row. */
        public Builder column(String name, double[] values) {
            return add(name, ArrayColumn.of(values), values.length, rows);
        }

        /** For each row, the text that a log would hold. */
        public Builder column(String name, @Nullable String[] values) {
            return add(name, ArrayColumn.of(values), values.length, rows);
        }

        /** The ids of all rows one after another, and the length of each row's list. */
        public Builder lists(String name, long[] ids, int[] lengths) {
            return addLists(name, ArrayColumn.of(ids), ids.length, lengths);
        }

        /** The ids of all rows one after another, and the length of each row's list. */
        public Builder lists(String name, int[] ids, int[] lengths) {
            return addLists(name, ArrayColumn.of(ids), ids.length, lengths);
        }

        /** The ids of all rows one after another, and the length of each row's list. */
        public Builder lists(String name, @Nullable String[] ids, int[] lengths) {
            return addLists(name, ArrayColumn.of(ids), ids.length, lengths);
        }

        /** Lists with a weight for each id. */
        public Builder lists(String name, long[] ids, int[] lengths, float[] weights) {
            return addLists(
                    name,
                    ArrayColumn.weighted(ArrayColumn.of(ids), weights),
                    Math.min(ids.length, weights.length),
                    lengths);
        }

        /** Lists with a weight for each id. */
        public Builder lists(String name, @Nullable String[] ids, int[] lengths, float[] weights) {
            return addLists(
                    name,
                    ArrayColumn.weighted(ArrayColumn.of(ids), weights),
                    Math.min(ids.length, weights.length),
                    lengths);
        }

        /** The vectors of all rows one after another, each of this length. */
        public Builder vectors(String name, float[] values, int length) {
            if (length < 1) {
                throw new BadInputException("The vectors of the column " + Wording.quote(name)
                        + " cannot have a length of " + length + ".");
            }
            return add(name, ArrayColumn.vectors(values, length), values.length, (long) rows * length);
        }

        /** The batch of the columns so far. Any number of threads may score it. */
        public ColumnBatch build() {
            return new ColumnBatch(rows, new HashMap<>(columns));
        }

        private Builder addLists(String name, ArrayColumn items, int itemCount, int[] lengths) {
            requireEnough(name, "lengths", lengths.length, rows);
            int[] starts = new int[rows + 1];
            long needed = 0;
            for (int row = 0; row < rows; row++) {
                if (lengths[row] < 0) {
                    throw new BadInputException("Row " + row + ", column " + Wording.quote(name)
                            + ": a list cannot have a length of " + lengths[row] + ".");
                }
                needed += lengths[row];
                starts[row + 1] = (int) needed;
            }
            return add(name, ArrayColumn.lists(items, starts), itemCount, needed);
        }

        private Builder add(String name, ArrayColumn column, int given, long needed) {
            requireEnough(name, "values", given, needed);
            if (columns.putIfAbsent(name, column) != null) {
                throw new BadInputException("The batch has the column " + Wording.quote(name) + " already.");
            }
            return this;
        }

        private void requireEnough(String name, String what, int given, long needed) {
            if (given < needed) {
                throw new BadInputException("The column " + Wording.quote(name) + " has " + Wording.count(given) + " "
                        + what + ", but the batch's " + Wording.count(rows) + " rows need " + Wording.count(needed)
                        + ".");
            }
        }
    }
}
