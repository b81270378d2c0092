/** How good a model's scores are. */
@NullMarked
package dev.sparrow.model.internal.metrics;

import org.jspecify.annotations.NullMarked;
