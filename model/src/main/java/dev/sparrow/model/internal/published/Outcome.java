package dev.sparrow.model.internal.published;

/** What became of a version that was offered to a {@link Publisher}. */
public sealed interface Outcome {
    /** {@code bytes} is the size of the new base or delta. */
    record Published(long step, String digest, long bytes, boolean isBase) implements Outcome {}

    /** The version before it is still served. */
    record HeldBack(long step, String reason) implements Outcome {}

    /** It is the version that is served already. */
    record Unchanged() implements Outcome {}
}
