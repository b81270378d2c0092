/** The CPU's kernels. Nothing outside this package knows about vector lanes. */
@NullMarked
package dev.sparrow.engine.internal.kernel;

import org.jspecify.annotations.NullMarked;
