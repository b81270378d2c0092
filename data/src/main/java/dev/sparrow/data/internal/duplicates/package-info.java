/**
 * Finds rows that are copies of each other. A <em>cell</em> is all the rows that have the same features, whatever their
 * labels.
 */
@NullMarked
package dev.sparrow.data.internal.duplicates;

import org.jspecify.annotations.NullMarked;
