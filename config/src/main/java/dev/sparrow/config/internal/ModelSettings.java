package dev.sparrow.config.internal;

import java.util.List;

/**
 * The dense part of a model: its layers and how they learn.
 *
 * @param crossLayers those of a DCN-v2; 0 for a DLRM, whose vectors meet in dot products
 */
public record ModelSettings(
        List<Integer> bottom,
        int crossLayers,
        List<Integer> top,
        Optimizer optimizer,
        float learningRate,
        float weightDecay) {
    public static final float USUAL_RATE = 0.003f;

    private static final int MAX_WIDTH = 16_384;
    private static final int MAX_CROSS_LAYERS = 16;
    private static final String DLRM = "dlrm";
    private static final String DCN = "dcn";

    /** A DLRM. */
    public ModelSettings(
            List<Integer> bottom, List<Integer> top, Optimizer optimizer, float learningRate, float weightDecay) {
        this(bottom, 0, top, optimizer, learningRate, weightDecay);
    }

    public static ModelSettings read(Section model) {
        boolean crosses = model.oneOf("kind", List.of("auto", DLRM, DCN)).equals(DCN);
        // A saved DLRM has 0, or leaves the key out.
        int crossLayers = crosses || model.has("cross-layers")
                ? model.integer("cross-layers", crosses ? 1 : 0, MAX_CROSS_LAYERS)
                : 0;
        return new ModelSettings(
                model.integers("bottom", 1, MAX_WIDTH),
                crosses ? crossLayers : 0,
                model.integers("top", 1, MAX_WIDTH),
                model.choice("optimizer", List.of(Optimizer.SGD, Optimizer.ADAGRAD, Optimizer.ADAM)),
                model.isAuto("learning-rate") ? USUAL_RATE : model.nonNegative("learning-rate"),
                model.nonNegative("weight-decay"));
    }

    /** As {@code model.kind} spells it. */
    public String kind() {
        return crossLayers > 0 ? DCN : DLRM;
    }

    public ModelSettings withRate(float rate) {
        return new ModelSettings(bottom, crossLayers, top, optimizer, rate, weightDecay);
    }

    /** The same layers, with nothing to learn. */
    public ModelSettings frozen() {
        return new ModelSettings(bottom, crossLayers, top, Optimizer.SGD, 0, 0);
    }

    public String describeLayers() {
        return crossLayers > 0
                ? "DCN-v2 with bottom " + bottom + ", " + crossLayers + " cross and top " + top
                : "DLRM with bottom " + bottom + " and top " + top;
    }
}
