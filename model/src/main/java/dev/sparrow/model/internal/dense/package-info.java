/** The dense network. */
@NullMarked
package dev.sparrow.model.internal.dense;

import org.jspecify.annotations.NullMarked;
