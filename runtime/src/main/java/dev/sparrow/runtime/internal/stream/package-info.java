/** Training on a stream: its supervisor, its workers, its running metrics, and the versions that it publishes. */
@NullMarked
package dev.sparrow.runtime.internal.stream;

import org.jspecify.annotations.NullMarked;
