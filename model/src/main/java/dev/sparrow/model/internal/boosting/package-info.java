/** Gradient boosting of oblivious trees. */
@NullMarked
package dev.sparrow.model.internal.boosting;

import org.jspecify.annotations.NullMarked;
