/** The order in which examples reach the model. */
@NullMarked
package dev.sparrow.data.internal.input;

import org.jspecify.annotations.NullMarked;
