package dev.sparrow.actors.internal.behavior;

/**
 * How far the weights have come.
 *
 * @param turns the steps that were prefetched to learn, with or without an update in the end. The id maps tell time by it
 */
public record Clock(long updates, long turns) {
    /** Where every step that learns has its update. */
    public static Clock at(long updates) {
        return new Clock(updates, updates);
    }
}
