/** What a run records of itself, and the page and the trace that show it. */
@NullMarked
package dev.sparrow.runtime.internal.report;

import org.jspecify.annotations.NullMarked;
