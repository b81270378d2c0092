package dev.sparrow.planner.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A pure function from tables and devices to a plan. */
public final class Planner {
    private Planner() {}

    /** Places every table whole in the memory of the first device, or says what does not fit. */
    public static Plan plan(List<TableSpec> tables, List<DeviceSettings> devices) {
        long budget = devices.getFirst().memory();
        double needed = tables.stream().mapToDouble(Planner::bytesOf).sum();
        if (needed > (double) budget) {
            TableSpec largest = Collections.max(tables, Comparator.comparingDouble(Planner::bytesOf));
            throw new BadInputException("The tables need " + Wording.bytes(needed) + ", but the device has "
                    + Wording.bytes((double) budget) + ". The largest is " + Wording.quote(largest.name()) + ", with "
                    + Wording.bytes(bytesOf(largest)) + ". Lower " + Wording.key("tables", largest.name(), "rows")
                    + " or its dim, or raise device.memory.");
        }
        return new Plan(tables.stream().map(Planner::whole).toList());
    }

    private static Plan.TablePlan whole(TableSpec table) {
        var placement = new Plan.Placement(0, 0, table.rows(), 0, table.dim(), 1, Plan.Storage.MEMORY);
        return new Plan.TablePlan(table, Plan.Sharding.TABLE_WISE, List.of(placement));
    }

    /** Weights and optimizer state, and the bit that says whether a row was written. */
    private static double bytesOf(TableSpec table) {
        return (double) table.rows() * (table.recordBytes() + 1.0 / Byte.SIZE);
    }
}
