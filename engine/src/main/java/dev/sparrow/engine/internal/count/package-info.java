/** What the tables count while they work. */
@NullMarked
package dev.sparrow.engine.internal.count;

import org.jspecify.annotations.NullMarked;
