package dev.sparrow.it;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.nio.file.Path;
import java.util.List;

/** The trace in a model's folder, read as strict JSON. */
record Trace(List<? extends Config> events) {
    record Slice(int process, int thread, String name, long step, long startNanos, long endNanos) {}

    static Trace in(Path model) {
        return new Trace(ConfigFactory.parseFile(
                        model.resolve("trace.json").toFile(),
                        ConfigParseOptions.defaults()
                                .setSyntax(ConfigSyntax.JSON)
                                .setAllowMissing(false))
                .getConfigList("traceEvents"));
    }

    List<Slice> slices() {
        return events.stream()
                .filter(event -> event.getString("ph").equals("X"))
                .map(event -> new Slice(
                        event.getInt("pid"),
                        event.getInt("tid"),
                        event.getString("name"),
                        event.getLong("args.step"),
                        Math.round(1e3 * event.getDouble("ts")),
                        Math.round(1e3 * (event.getDouble("ts") + event.getDouble("dur")))))
                .toList();
    }

    long devices() {
        return slices().stream().map(Slice::process).distinct().count();
    }

    List<Long> steps() {
        return slices().stream()
                .filter(slice -> slice.name().equals("sparse update"))
                .map(Slice::step)
                .distinct()
                .toList();
    }
}
