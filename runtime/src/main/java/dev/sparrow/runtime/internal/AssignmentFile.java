package dev.sparrow.runtime.internal;

import com.typesafe.config.Config;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.GenerationFolder;
import dev.sparrow.model.internal.saved.ModelSpecJson;
import dev.sparrow.model.internal.saved.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An assignment on the shared storage. With thousands of tables, it is too large for a message. */
final class AssignmentFile {
    private static final String NAME = "assignment.json";

    private AssignmentFile() {}

    static void write(Assignment assignment, GenerationFolder folder) {
        Map<String, @Nullable Object> json = Json.object(
                "settings",
                assignment.settings().tree(),
                "model",
                ModelSpecJson.write(assignment.model()),
                "loads",
                assignment.loads().entrySet().stream()
                        .map(entry -> toJson(entry.getKey(), entry.getValue()))
                        .toList(),
                "progress",
                assignment.progress().toJson(),
                "rows",
                assignment.rows(),
                "log_odds",
                assignment.logOdds(),
                "validates",
                assignment.validates(),
                "task",
                Wording.spelling(assignment.task()),
                "steps",
                assignment.stepsDone(),
                "manifest",
                absolute(assignment.manifest()),
                "initial_weights",
                absolute(assignment.initialWeights()));
        try {
            Files.writeString(folder.path().resolve(NAME), Json.render(json));
        } catch (IOException e) {
            throw Wording.cannot("write to", folder.path(), e);
        }
    }

    /** {@code settle} makes this process's settings from those of the run. */
    static Assignment read(GenerationFolder folder, Function<Config, Settings> settle) {
        Path file = folder.path().resolve(NAME);
        Section json;
        try {
            json = Json.parse(Files.readString(file), file);
        } catch (IOException e) {
            throw new BadInputException(
                    Wording.cannot("read", file, e).getMessage()
                            + " Every node has to see --out and the input at the same paths.",
                    e);
        }
        return new Assignment(
                settle.apply(json.section("settings").values().toConfig()),
                ModelSpecJson.read(json.section("model")),
                json.sections("loads").stream()
                        .collect(Collectors.toMap(load -> load.text("table"), AssignmentFile::load)),
                Progress.read(json.section("progress")),
                json.whole("rows", 1, Long.MAX_VALUE),
                json.number("log_odds"),
                json.flag("validates"),
                json.choice("task", Assignment.Task.class),
                json.whole("steps", 0, Long.MAX_VALUE),
                json.optionalPath("manifest"),
                json.optionalPath("initial_weights"));
    }

    private static Map<String, @Nullable Object> toJson(String table, TableLoad load) {
        return Json.object(
                "table",
                table,
                "features",
                load.features(),
                "ids",
                load.idsPerExample(),
                "distinct",
                load.distinctIds(),
                "skew",
                load.skew(),
                "ids_per_batch",
                load.idsPerBatch());
    }

    private static TableLoad load(Section json) {
        return new TableLoad(
                json.integer("features", 0, Integer.MAX_VALUE),
                json.number("ids"),
                json.number("distinct"),
                json.number("skew"),
                json.whole("ids_per_batch", 0, Long.MAX_VALUE));
    }

    private static @Nullable String absolute(Optional<Path> path) {
        return path.map(given -> given.toAbsolutePath().toString()).orElse(null);
    }
}
