package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.additive.Cross;
import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.Arrays;
import java.util.function.LongPredicate;

/**
 * The rows in each cell of a cross. Those of cell {@code k} are from {@code starts[k]} to {@code starts[k + 1]}, in order.
 *
 * @param values what each counts for in its cell; empty if all count as 1
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record CrossCells(Cross cross, long[] keys, int[] starts, int[] rows, float[] values) {
    public static CrossCells of(Cross cross, Examples examples) {
        return of(cross, examples, _ -> true);
    }

    /** Only the cells with these keys. */
    static CrossCells of(Cross cross, Examples examples, LongPredicate wanted) {
        var uses = new Uses(examples.size(), wanted);
        EncodedRows rows = examples.rows();
        Term.Reader[] readers = cross.terms().stream().map(Term::reader).toArray(Term.Reader[]::new);
        for (int row = 0; row < examples.size(); row++) {
            long key = 0;
            for (Term.Reader reader : readers) {
                key = Cross.keyWith(key, reader.valueIn(rows, row));
            }
            if (cross.list().isEmpty()) {
                uses.add(key, row, 1);
                continue;
            }
            Cross.Ids list = cross.list().get();
            int from = rows.bagStart(row, list.bag());
            int to = rows.bagStart(row, list.bag() + 1);
            for (int id = from; id < to; id++) {
                uses.add(Cross.keyWith(key, rows.id(id)), row, rows.weight(id) / (list.mean() ? to - from : 1));
            }
        }
        return uses.byCell(cross);
    }

    public int size() {
        return keys.length;
    }

    float value(int use) {
        return values.length == 0 ? 1 : values[use];
    }

    /** Where each cell's rows end, if only the first so many rows count. */
    public int[] endsBefore(int count) {
        int[] ends = new int[size()];
        for (int cell = 0; cell < ends.length; cell++) {
            int found = Arrays.binarySearch(rows, starts[cell], starts[cell + 1], count);
            ends[cell] = found < 0 ? -found - 1 : found;
        }
        return ends;
    }

    /** The cell of each row, for a cross that has every row once. */
    int[] byRow() {
        int[] cells = new int[rows.length];
        for (int cell = 0; cell < size(); cell++) {
            for (int use = starts[cell]; use < starts[cell + 1]; use++) {
                cells[rows[use]] = cell;
            }
        }
        return cells;
    }

    /** In the order of the rows. */
    private static final class Uses {
        private final KeyIndex index = new KeyIndex();
        private final LongPredicate wanted;
        private int[] cells;
        private int[] rows;
        private float[] values;
        private int[] lastUses = new int[16];
        private int size;

        Uses(int room, LongPredicate wanted) {
            this.wanted = wanted;
            cells = new int[room + 1];
            rows = new int[cells.length];
            values = new float[cells.length];
        }

        /** An id that comes twice in a row is one use, or its curvature would be too small. */
        void add(long key, int row, float value) {
            if (!wanted.test(key)) {
                return;
            }
            int cell = index.add(key);
            lastUses = cell < lastUses.length ? lastUses : Arrays.copyOf(lastUses, 2 * cell);
            int last = lastUses[cell] - 1;
            if (last >= 0 && rows[last] == row) {
                values[last] += value;
                return;
            }
            if (size == cells.length) {
                cells = Arrays.copyOf(cells, 2 * size);
                rows = Arrays.copyOf(rows, 2 * size);
                values = Arrays.copyOf(values, 2 * size);
            }
            cells[size] = cell;
            rows[size] = row;
            values[size] = value;
            lastUses[cell] = ++size;
        }

        CrossCells byCell(Cross cross) {
            long[] keys = index.keys();
            int[] starts = new int[keys.length + 1];
            for (int use = 0; use < size; use++) {
                starts[cells[use] + 1]++;
            }
            for (int cell = 0; cell < keys.length; cell++) {
                starts[cell + 1] += starts[cell];
            }
            var sorted = new CrossCells(
                    cross, keys, starts, new int[size], new float[cross.list().isPresent() ? size : 0]);
            int[] next = starts.clone();
            for (int use = 0; use < size; use++) {
                int place = next[cells[use]]++;
                sorted.rows[place] = rows[use];
                if (sorted.values.length > 0) {
                    sorted.values[place] = values[use];
                }
            }
            return sorted;
        }
    }
}
