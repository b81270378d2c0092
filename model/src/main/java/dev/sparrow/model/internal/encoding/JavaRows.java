package dev.sparrow.model.internal.encoding;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows of Java values, whose shared columns come in a map. */
abstract class JavaRows extends CallRows {
    /** For each column, the key that stood for it last. The next map is likely to have the same. */
    private final String[] latestKeys;

    /** How many columns are not shared. */
    int ownColumns;

    JavaRows(InputColumns columns) {
        super(columns);
        latestKeys = columns.names().toArray(String[]::new);
    }

    /** A name that {@code own} has exactly comes before a shared key in another letter case. */
    final void share(Map<String, ? extends @Nullable Object> common, Map<String, ?> own) {
        ownColumns = columns.size();
        Arrays.fill(shared, false);
        for (int column = 0; column < shared.length && !common.isEmpty(); column++) {
            shareIfPresent(column, columns.name(column), common);
        }
        if (common.size() > columns.size() - ownColumns) {
            for (String key : common.keySet()) {
                int column = columns.inOtherCase(key);
                if (column >= 0 && !shared[column] && !own.containsKey(columns.name(column))) {
                    shareIfPresent(column, keyInOtherCase(column, common), common);
                }
            }
        }
    }

    /** For a map that lacks the column's own name. That name comes back unless just one key stands for it. */
    final String keyInOtherCase(int column, Map<String, ?> map) {
        if (!map.containsKey(latestKeys[column])) {
            List<String> keys = map.keySet().stream()
                    .filter(key -> columns.inOtherCase(key) == column)
                    .toList();
            latestKeys[column] = keys.size() == 1 ? keys.getFirst() : columns.name(column);
        }
        return latestKeys[column];
    }

    final void add(int column, @Nullable Object value, int row) {
        try {
            JavaValues.add(value, columns.kind(column), cells[column]);
        } catch (BadCellException e) {
            throw UnscorableRowException.at(row, columns.name(column), e.getMessage());
        }
    }

    private void shareIfPresent(int column, String key, Map<String, ? extends @Nullable Object> common) {
        if (common.containsKey(key)) {
            shared[column] = true;
            ownColumns--;
            cells[column].clear();
            add(column, common.get(key), UnscorableRowException.SHARED);
        }
    }
}
