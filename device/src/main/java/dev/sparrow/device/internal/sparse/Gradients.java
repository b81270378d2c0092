package dev.sparrow.device.internal.sparse;

import dev.sparrow.device.internal.memory.Matrix;

/**
 * Where a shard finds the gradient of each pooled vector.
 *
 * @param local that of the device's own examples, from {@code firstOwn} on, in the model's columns
 * @param remote that of all other examples, by their place in the batch and in the shard's columns
 */
public record Gradients(int firstOwn, Matrix local, Matrix remote) {
    /** Where the device's own start in a batch of so many examples. */
    public int ownFrom(int examples) {
        return Math.min(firstOwn, examples);
    }

    public int ownTo(int examples) {
        return Math.min(firstOwn + local.rows(), examples);
    }
}
