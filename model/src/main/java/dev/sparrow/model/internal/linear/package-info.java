/** The logistic regression that a network has to beat, and how it is saved as one. */
@NullMarked
package dev.sparrow.model.internal.linear;

import org.jspecify.annotations.NullMarked;
