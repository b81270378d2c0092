package dev.sparrow.model.internal.encoding;

import java.util.stream.Stream;

/**
 * The rows of one call to a scorer, as cells. It stands at one row at a time, where each column has one cell. That of a shared
 * column is in place from the start, and stays. For one thread.
 */
public abstract class CallRows {
    protected final InputColumns columns;
    protected final Cells[] cells;

    /** For each column, which of its cells is the present row's. */
    protected final int[] places;

    protected final boolean[] shared;

    protected CallRows(InputColumns columns) {
        this.columns = columns;
        cells = Stream.generate(Cells::new).limit(columns.size()).toArray(Cells[]::new);
        places = new int[columns.size()];
        shared = new boolean[columns.size()];
    }

    public abstract int size();

    /** Rows are visited once each, in order from 0. */
    protected abstract void moveTo(int row);
}
