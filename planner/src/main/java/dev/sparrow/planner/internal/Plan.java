package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which device holds which rows and columns of each table. Every cell is placed exactly once, replicas aside. */
public record Plan(List<TablePlan> tables, List<DevicePlan> devices) {
    /**
     * One shard of one table. It may be empty.
     *
     * @param buckets 0 if the table has none
     * @param cacheRows 0 unless it is on SSD
     */
    public record Placement(
            int device,
            long rowOffset,
            long rows,
            int columnOffset,
            int columns,
            int buckets,
            Storage storage,
            long cacheRows) {
        public boolean isEmpty() {
            return rows == 0 || columns == 0;
        }

        Placement in(Storage tier, long cache) {
            return new Placement(device, rowOffset, rows, columnOffset, columns, buckets, tier, cache);
        }
    }

    public record TablePlan(TableSpec table, Sharding sharding, List<Placement> shards, String reason) {}

    /** The estimates for one device: what it allocates, and its time in a step for tables and their traffic. */
    public record DevicePlan(long budget, long bytes, long stepNanos, boolean gpu) {}

    public Plan {
        tables.forEach(table -> requireCovered(table, devices.size()));
    }

    public Map<String, @Nullable Object> toJson() {
        return Json.object(
                "tables", tables.stream().map(Plan::toJson).toList(),
                "devices", devices.stream().map(Plan::toJson).toList());
    }

    /** A table that fell out of the plan in part would train on in silence. */
    private static void requireCovered(TablePlan plan, int devices) {
        TableSpec table = plan.table();
        boolean byRows = plan.sharding() == Sharding.ROW_WISE;
        boolean replicated = plan.sharding() == Sharding.REPLICATED;
        boolean sound = !replicated || plan.shards().size() == devices;
        long next = 0;
        int lastDevice = -1;
        for (Placement shard : plan.shards()) {
            next = replicated ? 0 : next;
            sound &= byRows
                    ? shard.rowOffset() == next && shard.columnOffset() == 0 && shard.columns() == table.dim()
                    : shard.columnOffset() == next && shard.rowOffset() == 0 && shard.rows() == table.rows();
            sound &= shard.device() > lastDevice
                    && shard.device() < devices
                    && (!replicated || shard.columns() == table.dim());
            next += byRows ? shard.rows() : shard.columns();
            lastDevice = shard.device();
        }
        if (!sound || next != (byRows ? table.rows() : table.dim())) {
            throw new IllegalStateException("The plan does not place each cell of a table once: " + plan);
        }
    }

    private static Map<String, @Nullable Object> toJson(TablePlan plan) {
        return Json.object(
                "name", plan.table().name(),
                "sharding", Wording.spelling(plan.sharding()),
                "reason", plan.reason(),
                "shards", plan.shards().stream().map(Plan::toJson).toList());
    }

    private static Map<String, @Nullable Object> toJson(Placement shard) {
        return Json.object(
                "device", shard.device(),
                "row_offset", shard.rowOffset(),
                "rows", shard.rows(),
                "column_offset", shard.columnOffset(),
                "columns", shard.columns(),
                "buckets", shard.buckets(),
                "storage", Wording.spelling(shard.storage()),
                "cache_rows", shard.cacheRows());
    }

    private static Map<String, @Nullable Object> toJson(DevicePlan device) {
        return Json.object(
                "memory",
                device.budget(),
                "estimated_bytes",
                device.bytes(),
                "estimated_step_seconds",
                (double) device.stepNanos() / 1e9);
    }
}
