package dev.sparrow.config.internal;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The label, and the columns whose kind the user chose. */
public record DataSettings(Optional<String> label, Optional<String> positive, Map<String, FeatureSettings> features) {

    static DataSettings read(Section data) {
        Section section = data.section("features");
        Map<String, FeatureSettings> features = new TreeMap<>();
        for (String column : section.keys()) {
            features.put(column, FeatureSettings.read(section.section(column)));
        }
        return new DataSettings(
                data.optionalText("label"), data.optionalText("positive"), Collections.unmodifiableMap(features));
    }
}
