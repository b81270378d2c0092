package dev.sparrow.model.internal.published;

import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.List;

/**
 * The rows of one training step, with their labels, as the model encodes them.
 *
 * @param priorOutputs for each row, what the network gave just before that step, with no offset
 */
public record LearntBatch(long step, EncodedRows rows, List<float[]> priorOutputs) {}
