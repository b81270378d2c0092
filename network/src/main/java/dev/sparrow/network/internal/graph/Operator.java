package dev.sparrow.network.internal.graph;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import java.util.List;

/**
 * One step of a network, with its gradient. It takes rows of floats, one for each example, and gives one such row. These
 * records are saved as they are, so their components are part of the format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonNaming(KebabCaseStrategy.class)
public sealed interface Operator permits Source, Columns, Linear, Cellwise, Products, Normalization, SampledSoftmax {
    /** The width of the result. It throws {@link BadInputException} if the inputs' widths do not fit. */
    int width(List<Integer> inputs);

    /** Its weights, in the order in which they are stored. */
    default List<Parameter> parameters(List<Integer> inputs) {
        return List.of();
    }

    /** The width of a matrix that it keeps from the forward pass for the backward, in batches of up to so many examples. */
    default int keptWidth(List<Integer> inputs, int maxExamples) {
        return 0;
    }

    void forward(Forward node);

    /** Hands the gradient of the result on to each input and parameter. */
    void backward(Backward node);
}
