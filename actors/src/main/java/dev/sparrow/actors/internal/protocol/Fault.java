package dev.sparrow.actors.internal.protocol;

/** Why a generation ended early. The message is a sentence for the user. */
public record Fault(Kind kind, String message) {
    public enum Kind {
        /** A node or a link is gone, so a new generation may do better. */
        LOST,
        /** A node's settings do not suit the run, and it leaves. */
        REFUSED,
        BAD_INPUT,
        CRASH
    }
}
