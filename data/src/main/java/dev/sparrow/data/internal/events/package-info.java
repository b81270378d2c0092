/** Turns a log of events into each user's history, and those into examples, in memory that can be paged out. */
@NullMarked
package dev.sparrow.data.internal.events;

import org.jspecify.annotations.NullMarked;
