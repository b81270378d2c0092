/** Turns operations into launches of the kernels in {@code src/main/cuda}. */
@NullMarked
package dev.sparrow.gpu.internal.kernel;

import org.jspecify.annotations.NullMarked;
