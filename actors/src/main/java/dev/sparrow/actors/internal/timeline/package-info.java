/** Times what the streams do, for a few steps in a row. */
@NullMarked
package dev.sparrow.actors.internal.timeline;

import org.jspecify.annotations.NullMarked;
