package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.runtime.Trainer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that carry settings. */
final class SettingOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "Settings in HOCON.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "One setting. It may be repeated, and wins over the file.")
    List<String> assignments = new ArrayList<>();

    Trainer applyTo(Trainer trainer) {
        files.forEach(trainer::config);
        split().forEach(pair -> trainer.set(pair.getKey(), pair.getValue()));
        return trainer;
    }

    Overrides overrides() {
        Overrides overrides = Overrides.NONE;
        for (Path file : files) {
            overrides = overrides.withFile(file);
        }
        for (Map.Entry<String, String> pair : split()) {
            overrides = overrides.with(pair.getKey(), pair.getValue());
        }
        return overrides;
    }

    private List<Map.Entry<String, String>> split() {
        return assignments.stream().map(SettingOptions::split).toList();
    }

    /** Splits at the first equals sign that is not inside a quoted column name. */
    private static Map.Entry<String, String> split(String assignment) {
        boolean quoted = false;
        for (int i = 0; i < assignment.length(); i++) {
            quoted ^= assignment.charAt(i) == '"';
            if (!quoted && i > 0 && assignment.charAt(i) == '=') {
                return Map.entry(assignment.substring(0, i), assignment.substring(i + 1));
            }
        }
        throw new BadInputException(
                "--set takes KEY=VALUE, such as train.epochs=2, but got " + Wording.quote(assignment) + ".");
    }
}
