package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.Wording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A plan as lines for people to read. */
public final class PlanText {
    private PlanText() {}

    public static List<String> describe(Plan plan) {
        List<List<String>> devices = new ArrayList<>(List.of(List.of("device", "memory", "of", "tables' time a step")));
        for (Plan.DevicePlan device : plan.devices()) {
            devices.add(List.of(
                    (devices.size() - 1) + (device.gpu() ? " (cuda)" : ""),
                    Wording.bytes((double) device.bytes()),
                    Wording.bytes((double) device.budget()),
                    Wording.format("%.3f ms", (double) device.stepNanos() / 1e6)));
        }
        List<List<String>> tables = new ArrayList<>(List.of(
                List.of("table", "sharding", "device", "rows", "columns", "buckets", "storage", "memory", "why")));
        for (Plan.TablePlan table : plan.tables()) {
            boolean first = true;
            for (Plan.Placement shard : table.shards()) {
                tables.add(List.of(
                        first ? Wording.printable(table.table().name()) : "",
                        first ? Wording.spelling(table.sharding()) : "",
                        String.valueOf(shard.device()),
                        table.table().isExact() ? "exact" : range(shard.rowOffset(), shard.rows()),
                        range(shard.columnOffset(), shard.columns()),
                        table.table().buckets() > 0 ? Wording.count(shard.buckets()) : "-",
                        table.table().isExact()
                                ? Wording.count(shard.cacheRows()) + " rows in memory, then ssd"
                                : shard.storage() == Storage.SSD
                                        ? "ssd, " + Wording.count(shard.cacheRows()) + " cached"
                                        : "memory",
                        Wording.bytes(Estimator.storedBytes(table.table(), shard)),
                        first ? table.reason() : ""));
                first = false;
            }
        }
        List<String> lines = aligned(tables);
        lines.add("");
        lines.addAll(aligned(devices));
        return lines;
    }

    /** A warning if the plan takes more than the machine has. A GPU brings its own memory. */
    public static Optional<String> overMachine(Plan plan) {
        double bytes = plan.devices().stream()
                .filter(device -> !device.gpu())
                .mapToDouble(device -> (double) device.bytes())
                .sum();
        double machine = (double) DeviceSettings.machineMemory();
        return bytes > machine
                ? Optional.of("The plan may fill " + Wording.bytes(bytes) + ", but this machine has "
                        + Wording.bytes(machine) + ". To train here, lower the devices' memory.")
                : Optional.empty();
    }

    private static String range(long first, long count) {
        return count == 0 ? "none" : Wording.count(count) + (first > 0 ? " from " + Wording.count(first) : "");
    }

    private static List<String> aligned(List<List<String>> rows) {
        int[] widths = new int[rows.getFirst().size()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow());
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            lines.add(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(Collectors.joining("  "))
                    .stripTrailing());
        }
        return lines;
    }
}
