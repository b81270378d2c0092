package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.runtime.internal.Blueprint;
import dev.sparrow.runtime.internal.Instruments;
import dev.sparrow.runtime.internal.LiveShards;
import dev.sparrow.store.internal.StoreFolder;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the settings of many tables, plans them, builds them with their actors, and lists their optimizer state. */
final class Startup {
    private static final int DEVICES = 2;

    private Startup() {}

    /** A first start with one table loads the classes, so that the second shows what the tables cost. Both are reported. */
    static Map<String, @Nullable Object> measure(int tables) {
        double first = secondsToStart(1);
        return Json.object("first_seconds", first, "seconds", secondsToStart(tables));
    }

    private static double secondsToStart(int tables) {
        String text = IntStream.range(0, tables)
                .mapToObj(table -> "t" + table + " { rows = 1000 }")
                .collect(Collectors.joining(", ", "{", "}"));
        long start = System.nanoTime();
        Settings settings = Overrides.NONE
                .with("tables", text)
                .with("tables.default.optimizer", "adam")
                .with("train.batch-size", "32")
                .with("devices", String.valueOf(DEVICES))
                .settings();
        try (var live = new LiveShards(
                Blueprint.ofNamedTables(settings),
                settings,
                new LiveShards.Start(
                        Schedule.CONSTANT, 0, () -> StoreFolder.inside(FileIo.temporaryFolder()), Instruments.NONE))) {
            Set<String> names = new HashSet<>();
            for (int device = 0; device < DEVICES; device++) {
                names.addAll(live.actors().optimizerState(device).keySet());
            }
            if (names.size() != 2 * tables) {
                throw new IllegalStateException(tables + " tables have " + names.size() + " views");
            }
            return (double) (System.nanoTime() - start) / 1e9;
        }
    }
}
