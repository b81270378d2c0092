package dev.sparrow.config.internal;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The label, the columns whose kind the user chose, and how files are read. */
public record DataSettings(
        Optional<String> label,
        Optional<String> positive,
        Optional<String> weight,
        Map<String, FeatureSettings> features,
        boolean infer,
        boolean skipBadRows,
        Duplicates duplicates,
        FileSettings files) {
    /** What becomes of training rows that equal earlier ones. */
    public enum Duplicates {
        AUTO,
        KEEP,
        DROP
    }

    static DataSettings read(Section data) {
        Section section = data.section("features");
        Map<String, FeatureSettings> features = new TreeMap<>();
        for (String column : section.keys()) {
            features.put(column, FeatureSettings.read(section.section(column)));
        }
        return new DataSettings(
                data.optionalText("label"),
                data.optionalText("positive"),
                data.optionalText("weight").filter(name -> !name.isEmpty()),
                Collections.unmodifiableMap(features),
                data.flag("infer"),
                data.oneOf("bad-rows", List.of("error", "skip")).equals("skip"),
                data.choice("duplicates", Duplicates.class),
                FileSettings.read(data));
    }
}
