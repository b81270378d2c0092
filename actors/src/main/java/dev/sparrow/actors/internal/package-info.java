/** The actors and the data plane of one process, as their caller sees them. */
@NullMarked
package dev.sparrow.actors.internal;

import org.jspecify.annotations.NullMarked;
