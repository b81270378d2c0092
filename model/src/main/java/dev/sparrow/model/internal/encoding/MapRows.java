package dev.sparrow.model.internal.encoding;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map of Java values for each row. */
public final class MapRows extends JavaRows {
    private final String[] names;
    private final @Nullable Object[] values;
    private Iterator<? extends Map<String, ? extends @Nullable Object>> next = Collections.emptyIterator();
    private int size;

    public MapRows(InputColumns columns) {
        super(columns);
        names = columns.names().toArray(String[]::new);
        values = new @Nullable Object[names.length];
    }

    /** Starts on the rows of another call. */
    public MapRows of(
            Map<String, ? extends @Nullable Object> common,
            List<? extends Map<String, ? extends @Nullable Object>> rows) {
        share(common, rows.isEmpty() ? Map.of() : rows.getFirst());
        size = rows.size();
        next = rows.iterator();
        return this;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    protected void moveTo(int first, int count) {
        for (int column = 0; column < names.length; column++) {
            if (!shared[column]) {
                cells[column].clear();
            }
        }
        for (int index = first; index < first + count; index++) {
            addRow(index);
        }
    }

    private void addRow(int index) {
        Map<String, ? extends @Nullable Object> row = next.next();
        // In a loop of their own, the map's cache misses overlap.
        for (int column = 0; column < names.length; column++) {
            values[column] = shared[column] ? null : row.get(names[column]);
        }
        for (int column = 0; column < names.length; column++) {
            if (!shared[column]) {
                add(column, values[column] != null ? values[column] : absentValue(column, row, index), index);
            } else if (row.size() > ownColumns && row.containsKey(names[column])) {
                throw UnscorableRowException.alsoShared(index, names[column]);
            }
        }
        if (index == size - 1) {
            next = Collections.emptyIterator();
        }
    }

    private @Nullable Object absentValue(int column, Map<String, ? extends @Nullable Object> row, int index) {
        return row.containsKey(names[column]) ? null : valueInAnyCase(column, row, index);
    }

    private @Nullable Object valueInAnyCase(int column, Map<String, ? extends @Nullable Object> row, int index) {
        String name = keyInOtherCase(column, row);
        Object value = row.get(name);
        if (value == null && !row.containsKey(name)) {
            throw new UnscorableRowException(
                    index,
                    name,
                    UnscorableRowException.lacks("Row " + index, name, row.keySet())
                            + " For a missing value, give null or an empty string.");
        }
        return value;
    }
}
