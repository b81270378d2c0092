package dev.sparrow.model.internal.encoding;

import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows of one call to a scorer, as cells. It has up to {@link UsualCells#ROWS} rows at hand at a time. The cell of a shared
 * column is in place from the start, and stays. For one thread.
 */
public abstract class CallRows {
    protected final InputColumns columns;
    protected final Cells[] cells;

    /** For each column, which of its cells each row at hand has. At first, they are in order. */
    protected final int[][] places;

    /** For each shared column, its cell. */
    protected final int[] sharedPlaces;

    protected final boolean[] shared;

    protected CallRows(InputColumns columns) {
        this.columns = columns;
        cells = Stream.generate(Cells::new).limit(columns.size()).toArray(Cells[]::new);
        places = Stream.generate(() -> IntStream.range(0, UsualCells.ROWS).toArray())
                .limit(columns.size())
                .toArray(int[][]::new);
        sharedPlaces = new int[columns.size()];
        shared = new boolean[columns.size()];
    }

    public abstract int size();

    /** Brings these rows to hand. Each is asked for once, in order from 0. */
    protected abstract void moveTo(int first, int count);

    /** The cell that a column has for a row at hand. */
    final int place(int column, int row) {
        return shared[column] ? sharedPlaces[column] : places[column][row];
    }
}
