/** The part of the default model that is a sum of crosses and trees, as it is saved and scored. */
@NullMarked
package dev.sparrow.model.internal.additive;

import org.jspecify.annotations.NullMarked;
