/** Generated click logs, for trials and benchmarks. */
@NullMarked
package dev.sparrow.data.internal.synthetic;

import org.jspecify.annotations.NullMarked;
