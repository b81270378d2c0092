package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.data.internal.input.ExampleBlocks;
import dev.sparrow.data.internal.input.InputOrder;

/** What the workers of a run make their batches from. */
public sealed interface RunInput extends AutoCloseable permits RunDatasets, RunEvents {
    /** What the assignment trains on. */
    ExampleBlocks examples(Assignment assignment);

    InputOrder order(Assignment assignment, ExampleBlocks examples);

    @Override
    void close();
}
