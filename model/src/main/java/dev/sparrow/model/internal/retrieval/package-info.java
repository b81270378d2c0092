/** Finds each user's top items with a model of two towers. */
@NullMarked
package dev.sparrow.model.internal.retrieval;

import org.jspecify.annotations.NullMarked;
