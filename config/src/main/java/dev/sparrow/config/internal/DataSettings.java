package dev.sparrow.config.internal;

import dev.sparrow.config.BadInputException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The labels, the columns whose kind the user chose, and how files are read.
 *
 * @param positive that of the first label
 */
public record DataSettings(
        List<String> labels,
        Map<String, LabelSettings> labelSettings,
        Optional<String> positive,
        Optional<String> weight,
        Optional<EventSettings> events,
        Map<String, FeatureSettings> features,
        boolean infer,
        boolean skipBadRows,
        Duplicates duplicates,
        FileSettings files) {
    public static final int MOST_LABELS = 32;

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
        Section described = data.section("labels");
        Map<String, LabelSettings> labelSettings = new TreeMap<>();
        described.keys().forEach(column -> labelSettings.put(column, LabelSettings.read(described.section(column))));
        List<String> labels = data.isList("label")
                ? data.texts("label")
                : data.optionalText("label").map(List::of).orElseGet(() -> List.copyOf(labelSettings.keySet()));
        if (labels.size() > MOST_LABELS) {
            throw data.invalid("label", "at most " + MOST_LABELS + " columns");
        }
        Optional<EventSettings> events = EventSettings.read(data);
        if (events.isPresent() && !labels.isEmpty()) {
            throw new BadInputException(
                    "Give either --label, to predict a column, or --user and --item, to recommend items.");
        }
        return new DataSettings(
                labels,
                Collections.unmodifiableMap(labelSettings),
                data.optionalText("positive"),
                data.optionalText("weight").filter(name -> !name.isEmpty()),
                events,
                Collections.unmodifiableMap(features),
                data.flag("infer"),
                data.oneOf("bad-rows", List.of("error", "skip")).equals("skip"),
                data.choice("duplicates", Duplicates.class),
                FileSettings.read(data));
    }

    /** The first label, by which a file's header is known. */
    public Optional<String> label() {
        return labels.stream().findFirst();
    }
}
