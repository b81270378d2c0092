/** A model that is kept fresh for scorers: a base export, deltas of the rows that changed, and a manifest that names them. */
@NullMarked
package dev.sparrow.model.internal.published;

import org.jspecify.annotations.NullMarked;
