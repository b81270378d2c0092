package dev.sparrow.model.internal.schema;

import java.util.List;

/** The label, and all other columns in file order. */
public record Schema(Label label, List<Column> columns) {

    public int numberCount() {
        return (int) columns.stream().filter(Column.Numeric.class::isInstance).count();
    }

    public List<Column.Bag> bags() {
        return columns.stream().flatMap(column -> column.bag().stream()).toList();
    }

    /** Room for the ids of one example: one for each single value, and for a list well over the longest seen. */
    public long roomForIds() {
        return columns.stream()
                .filter(column -> column.bag().isPresent())
                .mapToLong(column -> column instanceof Column.Category category && category.isList()
                        ? Math.max(64, 2L * category.longest())
                        : 1)
                .sum();
    }
}
