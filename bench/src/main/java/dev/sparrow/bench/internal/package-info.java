/** The Java side of the workloads that are more than a command. */
@NullMarked
package dev.sparrow.bench.internal;

import org.jspecify.annotations.NullMarked;
