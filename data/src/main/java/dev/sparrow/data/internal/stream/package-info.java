/** Streams to batches: a folder that gains files, or a Kafka topic. */
@NullMarked
package dev.sparrow.data.internal.stream;

import org.jspecify.annotations.NullMarked;
