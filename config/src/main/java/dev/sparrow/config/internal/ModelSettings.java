package dev.sparrow.config.internal;

import java.util.List;

/** The dense part of a DLRM: its hidden layers and how they learn. */
public record ModelSettings(
        List<Integer> bottom, List<Integer> top, Optimizer optimizer, float learningRate, float weightDecay) {
    private static final int MAX_WIDTH = 16_384;

    public static ModelSettings read(Section model) {
        model.oneOf("kind", List.of("dlrm"));
        return new ModelSettings(
                model.integers("bottom", 1, MAX_WIDTH),
                model.integers("top", 1, MAX_WIDTH),
                model.choice("optimizer", List.of(Optimizer.SGD, Optimizer.ADAGRAD, Optimizer.ADAM)),
                model.nonNegative("learning-rate"),
                model.nonNegative("weight-decay"));
    }
}
