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

    public static List<String> describe(PredictedPlan predicted) {
        Plan plan = predicted.plan();
        List<List<String>> devices =
                new ArrayList<>(List.of(List.of("device", "host", "memory", "of", "tables' work a step")));
        for (Plan.DevicePlan device : plan.devices()) {
            devices.add(List.of(
                    (devices.size() - 1) + (device.gpu() ? " (cuda)" : ""),
                    String.valueOf(device.host()),
                    Wording.bytes((double) device.bytes()),
                    Wording.bytes((double) device.budget()),
                    Wording.format("%.3f ms", (double) device.stepNanos() / 1e6)));
        }
        List<List<String>> tables = new ArrayList<>(List.of(List.of(
                "table",
                "sharding",
                "device",
                "rows",
                "columns",
                "buckets",
                "storage",
                "memory",
                "rows a step",
                "hits",
                "why")));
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
                                ? Wording.count(shard.cacheRows(), "row") + " in memory, then ssd"
                                : shard.storage() == Storage.SSD
                                        ? "ssd, " + Wording.count(shard.cacheRows()) + " cached"
                                        : "memory",
                        Wording.bytes(Estimator.storedBytes(table.table(), shard)),
                        first ? Wording.count(Math.round(table.rowsPerStep())) : "",
                        first
                                ? table.cacheHitRate()
                                        .map(rate -> Wording.format("%.0f%%", 100 * rate))
                                        .orElse("-")
                                : "",
                        first ? table.reason() : ""));
                first = false;
            }
        }
        List<String> lines = aligned(tables);
        lines.add("");
        lines.addAll(aligned(devices));
        lines.add("");
        lines.add(predicted
                .predictedStepSeconds()
                .map(seconds ->
                        "The predicted step takes " + millis(seconds) + " on this machine: " + parts(predicted) + ".")
                .orElse("No step is predicted, since the costs of a GPU have not been measured."));
        return lines;
    }

    public static String parts(PredictedPlan predicted) {
        return predicted.predictedSecondsByPart().entrySet().stream()
                .filter(part -> part.getValue() > 0)
                .map(part -> part.getKey() + " " + millis(part.getValue()))
                .collect(Collectors.joining(", "));
    }

    public static String millis(double seconds) {
        return Wording.format("%,.2f ms", 1e3 * seconds);
    }

    /** A warning if a host's part of the plan takes more than this machine has. A GPU brings its own memory. */
    public static Optional<String> overMachine(Plan plan) {
        double bytes = plan.devices().stream()
                .filter(device -> !device.gpu())
                .collect(Collectors.groupingBy(
                        Plan.DevicePlan::host, Collectors.summingDouble(device -> (double) device.bytes())))
                .values()
                .stream()
                .reduce(0.0, Math::max);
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
