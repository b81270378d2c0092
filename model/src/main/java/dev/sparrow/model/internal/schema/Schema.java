package dev.sparrow.model.internal.schema;

import java.util.List;
import java.util.Map;

/**
 * The label, and all other columns in file order.
 *
 * @param idCounts by table; empty if the ids were never counted
 */
public record Schema(Label label, List<Column> columns, Map<String, IdCount> idCounts) {
    public Schema(Label label, List<Column> columns) {
        this(label, columns, Map.of());
    }

    public Schema with(Label other) {
        return new Schema(other, columns, idCounts);
    }

    public int numberCount() {
        return (int) columns.stream().filter(Column::givesNumber).count();
    }

    public List<Column.Bag> bags() {
        return columns.stream().flatMap(column -> column.bag().stream()).toList();
    }
}
