package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;

/** A table to place, with what is known of it. */
public record Request(TableSpec table, Constraints constraints, TableLoad load) {
    String key(String setting) {
        return Wording.key("tables", table.name(), setting);
    }

    /** The whole table with its optimizer state, which can be more than a long holds. */
    double tableBytes() {
        return (double) table.rows() * table.format().recordBytes();
    }
}
