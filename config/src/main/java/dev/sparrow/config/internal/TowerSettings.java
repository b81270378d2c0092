package dev.sparrow.config.internal;

/**
 * How two towers learn from events.
 *
 * @param history the latest events that the user's side reads
 * @param negatives the random items that each example adds to those of its batch
 * @param temperature what the cosine of a user and an item is divided by
 */
public record TowerSettings(int history, int negatives, float temperature) {
    public static final int MOST_NEGATIVES = 64;

    static final TowerSettings USUAL = read(Section.root(Defaults.ALL.root()).section("model"));

    static TowerSettings read(Section model) {
        float temperature = model.nonNegative("temperature");
        if (temperature < 0.001f) {
            throw model.invalid("temperature", "0.001 or more");
        }
        return new TowerSettings(
                model.integer("history", 1, FeatureSettings.LONGEST_HISTORY),
                model.integer("negatives", 0, MOST_NEGATIVES),
                temperature);
    }
}
