/** A device on CUDA: its memory, streams and events. */
@NullMarked
package dev.sparrow.gpu.internal;

import org.jspecify.annotations.NullMarked;
