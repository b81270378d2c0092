package dev.sparrow.engine.internal.batch;

import dev.sparrow.engine.internal.memory.Buffer;

/** Examples laid out by a {@link BatchFormat}, in a host buffer of just their size. */
public record Batch(Buffer payload, int examples) {}
