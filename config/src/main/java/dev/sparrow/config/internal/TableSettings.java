package dev.sparrow.config.internal;

import java.util.List;
import java.util.OptionalLong;

/** The settings of a table, whose row count may still have to come from the data. */
public record TableSettings(
        OptionalLong rows, int dim, IdMapping ids, Optimizer optimizer, float learningRate, float initRange) {

    static TableSettings read(Section table) {
        table.requireFlat();
        table.allowing(Defaults.keysOf("tables.default"));
        table.oneOf("storage", List.of("auto", "memory"));
        return new TableSettings(
                table.wholeOrAuto("rows", 1, TableSpec.MAX_ROWS),
                table.integer("dim", 1, TableSpec.MAX_DIM),
                table.choice("ids", IdMapping.class),
                table.choice("optimizer", Optimizer.class),
                table.nonNegative("learning-rate"),
                table.nonNegative("init-range"));
    }

    public TableSpec toSpec(String name, long rows, IdMapping ids) {
        return new TableSpec(name, rows, dim, ids, optimizer, learningRate, initRange);
    }
}
