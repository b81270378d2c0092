package dev.sparrow.serve.internal;

import dev.sparrow.model.internal.encoding.CallRows;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import java.util.Arrays;
import java.util.Collection;

/**
 * The cells of one request to predict. A column keeps only the cells that were given, so the memory follows the body's size and
 * not rows times columns. As in a JSON Lines file, a row may leave a column out, but not all rows may. It is reused.
 */
final class RequestRows extends CallRows {
    /** Each column's first cell is a missing one, for the rows that leave it out. */
    private static final int FIRST_GIVEN = 1;

    private static final int NO_ROW = -2;

    /** For each column, the row of each of its cells. */
    private final int[][] rowsOf;

    /** For each column, the row of its last cell. */
    private final int[] lastRows;

    /** For each column, the first cell that no row has been moved to. */
    private final int[] next;

    /** For each column, about the most bytes that it has ever held. */
    private final long[] peaks;

    private int size;

    RequestRows(InputColumns columns) {
        super(columns);
        rowsOf = new int[columns.size()][2];
        lastRows = new int[columns.size()];
        next = new int[columns.size()];
        peaks = new long[columns.size()];
    }

    void clear() {
        size = 0;
        Arrays.fill(shared, false);
        Arrays.fill(lastRows, NO_ROW);
        Arrays.fill(next, FIRST_GIVEN);
        for (Cells column : cells) {
            column.clear();
            column.addMissing();
        }
    }

    /** Returns the new row's index. */
    int addRow() {
        return size++;
    }

    boolean has(int column, int row) {
        return lastRows[column] == row;
    }

    /** Where to add one cell of this row, which may be {@link UnscorableRowException#SHARED}. A later cell of the same row prevails. */
    Cells cellFor(int column, int row) {
        Cells own = cells[column];
        int place = own.size();
        if (place == rowsOf[column].length) {
            rowsOf[column] = Arrays.copyOf(rowsOf[column], 2 * place);
        }
        rowsOf[column][place] = row;
        lastRows[column] = row;
        return own;
    }

    boolean hasEveryColumn() {
        return Arrays.stream(lastRows).noneMatch(row -> row == NO_ROW);
    }

    /** Settles which columns are shared. The keys that named no column are for the message about one that is absent. */
    void finish(Collection<String> otherKeys) {
        for (int column = 0; column < cells.length; column++) {
            int count = cells[column].size();
            if (count == FIRST_GIVEN) {
                requireNoRows(columns.name(column), otherKeys);
                continue;
            }
            int firstRow = rowsOf[column][FIRST_GIVEN];
            shared[column] =
                    firstRow == UnscorableRowException.SHARED || lastRows[column] == UnscorableRowException.SHARED;
            if (shared[column]) {
                requireOnlyShared(column);
                sharedPlaces[column] = count - 1;
            }
        }
    }

    /** Gives back the room of the columns that a large request has left large. */
    void trim(long keptBytes) {
        long total = 0;
        for (int column = 0; column < cells.length; column++) {
            peaks[column] = Math.max(peaks[column], cells[column].bytes() + 16L * cells[column].size());
            total += peaks[column];
        }
        if (total > keptBytes) {
            Arrays.setAll(cells, _ -> new Cells());
            Arrays.setAll(rowsOf, _ -> new int[2]);
            Arrays.fill(peaks, 0);
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    protected void moveTo(int first, int count) {
        for (int column = 0; column < places.length; column++) {
            if (!shared[column]) {
                int[] rows = rowsOf[column];
                int end = cells[column].size();
                int after = next[column];
                Arrays.fill(places[column], 0, count, 0);
                for (; after < end && rows[after] < first + count; after++) {
                    places[column][rows[after] - first] = after;
                }
                next[column] = after;
            }
        }
    }

    private void requireNoRows(String lacking, Collection<String> otherKeys) {
        if (size > 0) {
            throw new UnscorableRowException(
                    0,
                    lacking,
                    UnscorableRowException.lacks("The request", lacking, otherKeys)
                            + " For a missing value, give null.");
        }
    }

    private void requireOnlyShared(int column) {
        for (int place = FIRST_GIVEN; place < cells[column].size(); place++) {
            if (rowsOf[column][place] != UnscorableRowException.SHARED) {
                throw UnscorableRowException.alsoShared(rowsOf[column][place], columns.name(column));
            }
        }
    }
}
