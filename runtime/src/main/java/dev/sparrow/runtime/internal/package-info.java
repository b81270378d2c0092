/** Runs of training and scoring, put together from the other modules. */
@NullMarked
package dev.sparrow.runtime.internal;

import org.jspecify.annotations.NullMarked;
