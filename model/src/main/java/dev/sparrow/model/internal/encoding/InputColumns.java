package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Names;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns that a model reads from a caller's rows, each with its place. Thread-safe. */
public final class InputColumns {
    public static final int ABSENT = -1;

    /** Interned, so that a map whose keys are constants finds them by identity. */
    private final String[] names;

    private final Column[] kinds;
    private final Map<String, Integer> byName = new HashMap<>();

    /** The place of each column that no other differs from by its case alone. */
    private final Map<String, Integer> byFoldedName = new HashMap<>();

    public InputColumns(ModelSpec model) {
        Map<String, Column> firstParts = new LinkedHashMap<>();
        model.schema().columns().stream()
                .filter(part -> !(part instanceof Column.Ignored))
                .forEach(part -> firstParts.putIfAbsent(part.name(), part));
        names = firstParts.keySet().stream().map(String::intern).toArray(String[]::new);
        kinds = firstParts.values().toArray(Column[]::new);
        for (int column = 0; column < names.length; column++) {
            byName.put(names[column], column);
            byFoldedName.merge(Names.fold(names[column]), column, (_, _) -> ABSENT);
        }
    }

    public int size() {
        return names.length;
    }

    public List<String> names() {
        return List.of(names);
    }

    public String name(int column) {
        return names[column];
    }

    /** The first of the schema's parts that read the column. */
    public Column kind(int column) {
        return kinds[column];
    }

    /** The place of the column that has just this name, or {@link #ABSENT}. */
    public int exactly(String key) {
        return byName.getOrDefault(key, ABSENT);
    }

    /** The place of the column that the key names in another letter case, or {@link #ABSENT}. */
    public int inOtherCase(@Nullable String key) {
        return key == null || byName.containsKey(key) ? ABSENT : byFoldedName.getOrDefault(Names.fold(key), ABSENT);
    }
}
