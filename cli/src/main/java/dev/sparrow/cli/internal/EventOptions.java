package dev.sparrow.cli.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make a run one on events. */
final class EventOptions {
    @Option(
            names = "--user",
            paramLabel = "COLUMN",
            description = "With --item, and no label: learn to recommend from who had what.")
    @Nullable
    String user;

    @Option(names = "--item", paramLabel = "COLUMN", description = "The column of the items to recommend.")
    @Nullable
    String item;

    @Option(
            names = "--time",
            paramLabel = "COLUMN",
            description = "The column that orders each user's events (default: the order of the rows).")
    @Nullable
    String time;

    @Option(
            names = "--items",
            paramLabel = "FILE",
            description = "A catalogue: the item column, and others that describe each item.")
    List<Path> items = new ArrayList<>();

    /** The columns that are named, by their settings' keys. */
    Map<String, String> columns() {
        Map<String, String> columns = new TreeMap<>();
        Optional.ofNullable(user).ifPresent(name -> columns.put("data.user", name));
        Optional.ofNullable(item).ifPresent(name -> columns.put("data.item", name));
        Optional.ofNullable(time).ifPresent(name -> columns.put("data.time", name));
        return columns;
    }
}
