package dev.sparrow.runtime;

/** A state of the tables that a runtime has gone back to. Only Sparrow implements this, and it may gain methods. */
public interface Checkpoint {
    /** How many backward passes the tables had had. */
    long step();

    /** A copy of the bytes that were given to {@link EmbeddingRuntime#checkpoint(byte[])}; empty if there were none. */
    byte[] callerState();
}
