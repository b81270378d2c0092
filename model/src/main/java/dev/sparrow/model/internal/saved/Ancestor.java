package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.json.Within;

/**
 * An earlier save that a checkpoint has gone on from.
 *
 * @param save the file of its dense weights, whose name no other save has
 * @param segments how many of the checkpoint's first segments hold no change since then
 */
public record Ancestor(String save, @Within int segments) {
    /** Once the segments from {@code first} up to {@code end} have become one. */
    Ancestor afterMerge(int first, int end) {
        return new Ancestor(save, segments >= end ? segments - (end - first - 1) : Math.min(segments, first));
    }
}
