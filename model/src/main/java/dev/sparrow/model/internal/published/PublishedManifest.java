package dev.sparrow.model.internal.published;

import java.time.Instant;
import java.util.Optional;

/**
 * The version that a published folder serves.
 *
 * @param heldBackVersions how many versions have ever been held back from the folder
 * @param heldBackReason why the last of them was
 */
public record PublishedManifest(
        long step,
        String weightsDigest,
        Instant publishedAt,
        int bits,
        long heldBackVersions,
        Optional<String> heldBackReason) {}
