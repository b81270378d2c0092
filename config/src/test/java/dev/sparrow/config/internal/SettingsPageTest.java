package dev.sparrow.config.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z\\d.-]+)` \\| (?:`([^`]+)` )?\\|");

    @Test
    void theManualHasEveryKeyOnceWithItsDefault() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("sparrow-test.root"), "docs/settings.md"));
        Map<String, String> shown = ROW.matcher(page)
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> Objects.toString(row.group(2), "")));
        Map<String, String> defaults = new HashMap<>();
        addLeaves("", Defaults.ALL.root(), defaults);
        assertThat(shown).containsExactlyInAnyOrderEntriesOf(defaults);
    }

    private static void addLeaves(String prefix, ConfigObject group, Map<String, String> leaves) {
        group.forEach((key, value) -> {
            if (value instanceof ConfigObject inner) {
                addLeaves(prefix + key + ".", inner, leaves);
            } else {
                leaves.put(prefix + key, Objects.toString(value.unwrapped(), ""));
            }
        });
    }
}
