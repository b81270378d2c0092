package dev.sparrow.model;

import java.util.OptionalDouble;

/**
 * An item that a {@link Recommender} has chosen.
 *
 * @param item its id, as the log or the catalogue wrote it
 * @param score higher is better. It is empty if there was no history to go by, and the item is only popular
 */
public record Recommendation(String item, OptionalDouble score) {
    /** Whether it was chosen only because many users have had it. */
    public boolean isPopular() {
        return score.isEmpty();
    }
}
