/** The search for settings: which to try, how a trial is judged, and what a search keeps on disk. */
@NullMarked
package dev.sparrow.runtime.internal.tune;

import org.jspecify.annotations.NullMarked;
