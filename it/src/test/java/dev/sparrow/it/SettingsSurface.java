package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Overrides;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A line for each key, and for each of some values that it accepts. The words that it accepts are those that its error lists. */
final class SettingsSurface {
    private static final String NONSENSE = "?!";
    private static final Pattern CHOICES = Pattern.compile("must be one of ([-\\w, ]+)");
    private static final List<String> SAMPLES =
            List.of("auto", "true", "false", "0", "1", "0.5", "2048", "30s", "[1]", "[{}]", "4000-4009", ",", "utf-8");

    private SettingsSurface() {}

    static Set<String> lines() {
        Set<String> lines = new TreeSet<>();
        for (String key : keys()) {
            Optional<String> refusal = refusal(key, NONSENSE);
            if (refusal.isEmpty()) {
                lines.add(key + " = any text");
                continue;
            }
            assertThat(refusal.get()).doesNotContain("unknown setting");
            lines.add(key);
            candidates(refusal.get()).stream()
                    .filter(value -> refusal(key, value).isEmpty())
                    .forEach(value -> lines.add(key + " = " + value));
        }
        return lines;
    }

    private static List<String> candidates(String refusal) {
        Matcher choices = CHOICES.matcher(refusal);
        if (choices.find()) {
            return List.of(choices.group(1).split(", ", -1));
        }
        return refusal.contains("a size such as") ? List.of("auto", "256M", "4000000000") : SAMPLES;
    }

    private static List<String> keys() {
        List<String> keys = new ArrayList<>();
        addKeys(List.of(), Overrides.NONE.settings().tree(), keys);
        FeatureSettings.KEYS.forEach(key -> keys.add("data.features.COLUMN." + key));
        return keys;
    }

    private static void addKeys(List<String> path, ConfigValue value, List<String> keys) {
        if (value instanceof ConfigObject group) {
            group.forEach((key, inner) ->
                    addKeys(Stream.concat(path.stream(), Stream.of(key)).toList(), inner, keys));
        } else {
            keys.add(String.join(".", path));
        }
    }

    private static Optional<String> refusal(String key, String value) {
        try {
            Overrides.NONE.with(key, value).settings();
            return Optional.empty();
        } catch (BadInputException e) {
            return Optional.of(e.getMessage());
        }
    }
}
