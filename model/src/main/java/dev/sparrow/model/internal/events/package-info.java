/** The file in which a model keeps the events that it has learnt from, and how they become examples. */
@NullMarked
package dev.sparrow.model.internal.events;

import org.jspecify.annotations.NullMarked;
