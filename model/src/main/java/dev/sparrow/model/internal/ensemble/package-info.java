/** Fits the default model: a regression with crosses, and trees, blended with a network by the validation rows. */
@NullMarked
package dev.sparrow.model.internal.ensemble;

import org.jspecify.annotations.NullMarked;
