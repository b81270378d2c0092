package dev.sparrow.model.internal.schema;

import dev.sparrow.model.internal.encoding.KnownSpelling;
import java.util.List;
import java.util.Map;

/**
 * The label, and all other columns in file order.
 *
 * @param idCounts by table; empty if the ids were never counted
 * @param spellings by column, how the training files wrote numbers and times; empty in a model that did not keep them
 */
public record Schema(
        Label label, List<Column> columns, Map<String, IdCount> idCounts, Map<String, KnownSpelling> spellings) {
    public Schema(Label label, List<Column> columns) {
        this(label, columns, Map.of(), Map.of());
    }

    public Schema with(Label other) {
        return new Schema(other, columns, idCounts, spellings);
    }

    public Schema withSpellings(Map<String, KnownSpelling> others) {
        return new Schema(label, columns, idCounts, Map.copyOf(others));
    }

    public int numberCount() {
        return (int) columns.stream().filter(Column::givesNumber).count();
    }

    public List<Column.Bag> bags() {
        return columns.stream().flatMap(column -> column.bag().stream()).toList();
    }
}
