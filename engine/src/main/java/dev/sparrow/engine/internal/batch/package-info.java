/** Jagged batches: as they arrive, combined, and resolved to rows. */
@NullMarked
package dev.sparrow.engine.internal.batch;

import org.jspecify.annotations.NullMarked;
