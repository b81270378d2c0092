package dev.sparrow.embedding.internal.pipeline;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.List;

/** What stands between the lookup and the sparse update, as operations for the compute stream. */
public interface DenseStage {

    /** Where the lookup puts the pooled vectors. */
    Matrix pooled(int examples);

    /** Where the backward leaves their gradient. */
    Matrix pooledGradient(int examples);

    /** Takes what it needs of the payload before the lookup, so that nothing stands between that and the first layer. */
    default List<Op> beforeLookup(DenseStep step, Buffer payload) {
        return List.of();
    }

    /** The payload has the targets and numbers of the device's own examples. */
    List<Op> forward(DenseStep step, Buffer payload, StepOutput output);

    List<Op> backward(DenseStep step);

    /** All weights, as one array of floats. */
    Buffer weights();

    /** Where the backward leaves their gradient. */
    Buffer weightGradient();
}
