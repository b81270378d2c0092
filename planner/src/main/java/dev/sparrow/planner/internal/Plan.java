package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which device holds which rows and columns of each table. Every cell is placed exactly once. */
public record Plan(List<TablePlan> tables) {

    public enum Sharding {
        TABLE_WISE
    }

    public enum Storage {
        MEMORY
    }

    public record Placement(
            int device, long rowOffset, long rows, int columnOffset, int columns, int buckets, Storage storage) {}

    public record TablePlan(TableSpec table, Sharding sharding, List<Placement> shards) {}

    public Map<String, @Nullable Object> toJson() {
        return Json.object("tables", tables.stream().map(Plan::toJson).toList());
    }

    private static Map<String, @Nullable Object> toJson(TablePlan plan) {
        return Json.object(
                "name", plan.table().name(),
                "sharding", Wording.spelling(plan.sharding()),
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
                "storage", Wording.spelling(shard.storage()));
    }
}
