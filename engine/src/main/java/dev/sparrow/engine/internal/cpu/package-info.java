/** The CPU as a device: streams that share one set of worker threads. */
@NullMarked
package dev.sparrow.engine.internal.cpu;

import org.jspecify.annotations.NullMarked;
