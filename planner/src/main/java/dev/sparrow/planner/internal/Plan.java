package dev.sparrow.planner.internal;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import java.util.List;
import java.util.Optional;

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

    public record TablePlan(
            @JsonIgnore TableSpec table,
            @JsonIgnore TableLoad load,
            @JsonIgnore int batchSize,
            Sharding sharding,
            List<Placement> shards,
            String reason) {
        /** The distinct rows that a step is expected to use. */
        @JsonProperty
        public double rowsPerStep() {
            return use().rows();
        }

        /** The share of those that its caches are expected to have. Empty if all of it is in memory. */
        @JsonProperty
        public Optional<Double> cacheHitRate() {
            List<Placement> cached = shards.stream()
                    .filter(shard -> shard.storage() == Storage.SSD && !shard.isEmpty())
                    .toList();
            double rows =
                    cached.stream().mapToDouble(shard -> (double) shard.rows()).sum();
            return cached.isEmpty() || rowsPerStep() == 0
                    ? Optional.empty()
                    : Optional.of(1
                            - cached.stream()
                                            .mapToDouble(shard -> (double) shard.rows()
                                                    * use().misses((double) shard.cacheRows()
                                                            * (double) table.rows()
                                                            / (double) shard.rows()))
                                            .sum()
                                    / rows
                                    / rowsPerStep());
        }

        List<ShardWork> work(int devices, int maxIds) {
            return shards.stream()
                    .filter(shard -> !shard.isEmpty())
                    .map(shard -> new ShardWork(use(), shard, sharding == Sharding.REPLICATED, devices, maxIds))
                    .toList();
        }

        private RowUse use() {
            return new RowUse(table, load, batchSize);
        }

        @JsonProperty
        String name() {
            return table.name();
        }
    }

    /** The estimates for one device: what it allocates, and what its tables and their traffic take of a step, on one core at the recorded costs. */
    public record DevicePlan(
            int host,
            int node,
            @JsonProperty("memory") long budget,
            @JsonProperty("estimated_bytes") long bytes,
            @JsonIgnore long stepNanos,
            @JsonIgnore boolean gpu) {
        @JsonProperty
        double estimatedStepSeconds() {
            return (double) stepNanos / 1e9;
        }
    }

    public Plan {
        tables.forEach(table -> requireCovered(table, devices.size()));
    }

    /** A table that fell out of the plan in part would train on in silence. */
    private static void requireCovered(TablePlan plan, int devices) {
        TableSpec table = plan.table();
        boolean byRows = plan.sharding().splitsRows();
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
}
