/** Rows on SSD, in plain files of fixed-size records. */
@NullMarked
package dev.sparrow.store.internal;

import org.jspecify.annotations.NullMarked;
