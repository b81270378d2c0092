package dev.sparrow.data.internal.input;

import dev.sparrow.model.internal.encoding.EncodedRows;

/** Examples in numbered blocks of up to {@link Dataset#BLOCK_ROWS}, from which a {@link BatchReader} makes its batches. Thread-safe. */
public interface ExampleBlocks {
    long blocks();

    /** How many examples one of an {@link InputOrder}'s slices has. It reads nothing, so a node knows it of those that others read. */
    int rowsIn(long slice, int slices);

    /** Replaces the rows by the slice's examples. */
    void encode(long slice, int slices, int epoch, ReadAhead ahead, EncodedRows rows);

    /** Where they come from, for a message. */
    String source();
}
