package dev.sparrow.embedding.internal.batch;

import dev.sparrow.device.internal.memory.Buffer;

/** Takes rows that have to be kept for a while. */
public interface RowSink {
    /** Copies one row or more of a table, no more than a {@link RowBlock} holds: their numbers as longs, and their records back to back. */
    void add(int table, Buffer rows, Buffer records);
}
