package dev.sparrow.model.internal.follow;

import java.time.Instant;

/**
 * The version that a path holds now, as far as a quick look tells.
 *
 * @param stamp equal for as long as the version is the same
 * @param heldBack how many versions the trainer has not published because they were bad
 */
public record Offer(Record stamp, Instant madeAt, long heldBack) {}
