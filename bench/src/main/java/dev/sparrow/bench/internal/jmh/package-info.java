/** JMH benchmarks of the kernels, as operations on a stream that has all cores. {@code bench/jmh} runs them. */
@NullMarked
package dev.sparrow.bench.internal.jmh;

import org.jspecify.annotations.NullMarked;
