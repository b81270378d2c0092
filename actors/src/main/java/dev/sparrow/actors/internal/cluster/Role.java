package dev.sparrow.actors.internal.cluster;

import dev.sparrow.config.internal.Wording;

/** What a member is for. Both kinds count when a split cluster looks for its majority. */
public enum Role {
    /** It trains, and may host the coordinator. */
    NODE,
    /** It started a run, holds the lock on its folder, and alone publishes checkpoints. */
    CLIENT;

    String tag() {
        return Wording.spelling(this);
    }
}
