package dev.sparrow.model.internal.encoding;

import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that come as an array for each column. */
public final class ArrayRows extends JavaRows {
    /** Null for a shared column. */
    private final @Nullable ArrayColumn[] arrays;

    private int size;

    public ArrayRows(InputColumns columns) {
        super(columns);
        arrays = new @Nullable ArrayColumn[columns.size()];
    }

    /** Starts on the rows of another call. */
    public ArrayRows of(Map<String, ? extends @Nullable Object> common, Map<String, ArrayColumn> own, int rows) {
        share(common, own);
        size = rows;
        for (int column = 0; column < arrays.length; column++) {
            String name = columns.name(column);
            arrays[column] = own.get(name);
            if (shared[column] && arrays[column] != null) {
                throw UnscorableRowException.alsoShared(0, name);
            }
            if (!shared[column] && arrays[column] == null) {
                arrays[column] = own.get(keyInOtherCase(column, own));
                if (arrays[column] == null) {
                    throw new UnscorableRowException(
                            0, name, UnscorableRowException.lacks("The batch", name, own.keySet()));
                }
            }
        }
        return this;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    protected void moveTo(int first, int count) {
        for (int column = 0; column < arrays.length; column++) {
            ArrayColumn array = arrays[column];
            if (array != null) {
                array.fill(first, count, columns.kind(column), cells[column]);
            }
        }
        if (first + count == size) {
            // The caller's arrays must not outlive the call.
            Arrays.fill(arrays, null);
        }
    }
}
