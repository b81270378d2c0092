/** What devices send each other in a step, and the operations that do it. */
@NullMarked
package dev.sparrow.engine.internal.exchange;

import org.jspecify.annotations.NullMarked;
