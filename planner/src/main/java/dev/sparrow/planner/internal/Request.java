package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import java.util.Optional;
import java.util.OptionalLong;

/** A table to place, with what is known of it. */
public record Request(TableSpec table, Constraints constraints, TableLoad load) {
    /** An exact table is always a cache in front of the SSD, which stays unused while its ids fit. */
    public Request {
        if (table.isExact()) {
            constraints = new Constraints(
                    constraints.sharding(),
                    Optional.of(Storage.SSD),
                    constraints.cacheRows(),
                    constraints.devices(),
                    constraints.group());
        }
    }

    Request withoutCacheRows() {
        return new Request(
                table,
                new Constraints(
                        constraints.sharding(),
                        constraints.storage(),
                        OptionalLong.empty(),
                        constraints.devices(),
                        constraints.group()),
                load);
    }

    /** Those that it is expected to hold. */
    double rows() {
        return table.isExact() ? Math.max(1, load.distinctIds()) : (double) table.rows();
    }

    String key(String setting) {
        return Wording.key("tables", table.name(), setting);
    }

    /** The whole table with its optimizer state, which can be more than a long holds. */
    double tableBytes() {
        return rows() * table.format().recordBytes();
    }
}
