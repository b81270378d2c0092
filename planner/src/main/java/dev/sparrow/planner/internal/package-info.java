/** Decides where each row of each table lives. */
@NullMarked
package dev.sparrow.planner.internal;

import org.jspecify.annotations.NullMarked;
