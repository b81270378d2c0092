/** Fits the crosses and trees of the default model to the rows of a run, and blends them with its network. */
@NullMarked
package dev.sparrow.runtime.internal.ensemble;

import org.jspecify.annotations.NullMarked;
