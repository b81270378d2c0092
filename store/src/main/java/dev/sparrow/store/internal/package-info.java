/** Rows on SSD, in append-only logs with an index that spills to disk. */
@NullMarked
package dev.sparrow.store.internal;

import org.jspecify.annotations.NullMarked;
