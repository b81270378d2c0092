package dev.sparrow.config.internal;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import java.util.List;

/**
 * The dense part of a model: its layers and how they learn.
 *
 * @param crossLayers 0 unless it is a DCN-v2
 * @param crossRank 0 for full rank
 * @param experts 0 for none
 * @param clipNorm the most that the norm of the dense gradient may be; 0 for no limit
 */
@JsonNaming(KebabCaseStrategy.class)
public record ModelSettings(
        @IfAbsent("\"dlrm\"") Kind kind,
        @Within(min = 1, max = MAX_WIDTH) List<Integer> bottom,
        @IfAbsent("0") @Within(max = MAX_CROSS_LAYERS) int crossLayers,
        @IfAbsent("0") @Within(max = MAX_WIDTH) int crossRank,
        @Within(min = 1, max = MAX_WIDTH) List<Integer> top,
        @IfAbsent("0") @Within(max = MAX_EXPERTS) int experts,
        @IfAbsent("0") @Within(max = 1) float dropout,
        Optimizer optimizer,
        @Within float learningRate,
        @Within float weightDecay,
        @IfAbsent("0") @Within float clipNorm)
        implements Checked {
    public static final float USUAL_RATE = 0.003f;
    private static final int MAX_WIDTH = 16_384;
    private static final int MAX_CROSS_LAYERS = 16;
    private static final int MAX_EXPERTS = 64;
    private static final List<Optimizer> OPTIMIZERS = List.of(Optimizer.SGD, Optimizer.ADAGRAD, Optimizer.ADAM);

    public enum Kind {
        DLRM,
        /** A DLRM with a linear term for each label. */
        WIDE_DLRM,
        DCN,
        DEEPFM,
        /** What a log of events gets. No setting names it. */
        TOWERS,
        /** A network that a Java trainer defined. No setting names it. */
        CUSTOM
    }

    /** A DLRM. */
    public ModelSettings(
            List<Integer> bottom, List<Integer> top, Optimizer optimizer, float learningRate, float weightDecay) {
        this(Kind.DLRM, bottom, 0, 0, top, 0, 0, optimizer, learningRate, weightDecay, 0);
    }

    static ModelSettings read(Section model) {
        String named = model.oneOf("kind", List.of("auto", "dlrm", "wide-dlrm", "dcn", "deepfm"));
        Kind kind = named.equals("auto") ? Kind.DLRM : model.choice("kind", Kind.class);
        int crossLayers = model.integer("cross-layers", kind == Kind.DCN ? 1 : 0, MAX_CROSS_LAYERS);
        int crossRank = model.integer("cross-rank", 0, MAX_WIDTH);
        if (crossRank > 0 && kind != Kind.DCN) {
            throw model.invalid("cross-rank", "0, since only model.kind = dcn has cross layers");
        }
        List<Integer> top = model.integers("top", 1, MAX_WIDTH);
        int experts = model.integer("experts", 0, MAX_EXPERTS);
        if (experts > 0 && top.isEmpty()) {
            throw model.invalid("top", "one size or more, since those are the layers of each expert");
        }
        if (model.nonNegative("dropout") >= 1) {
            throw model.invalid("dropout", "below 1");
        }
        return new ModelSettings(
                kind,
                model.integers("bottom", 1, MAX_WIDTH),
                kind == Kind.DCN ? crossLayers : 0,
                crossRank,
                top,
                experts,
                model.nonNegative("dropout"),
                model.choice("optimizer", OPTIMIZERS),
                model.isAuto("learning-rate") ? USUAL_RATE : model.nonNegative("learning-rate"),
                model.nonNegative("weight-decay"),
                model.nonNegative("clip-norm"));
    }

    @Override
    public void check() {
        if (!OPTIMIZERS.contains(optimizer)) {
            throw new InvalidFieldException("optimizer", "one of sgd, adagrad, adam");
        }
        if (experts > 0 && top.isEmpty()) {
            throw new InvalidFieldException("top", "one size or more, since there are experts");
        }
    }

    public ModelSettings withRate(float rate) {
        return with(kind, optimizer, rate, weightDecay, clipNorm);
    }

    public ModelSettings withKind(Kind other) {
        return with(other, optimizer, learningRate, weightDecay, clipNorm);
    }

    /** The same layers, with nothing to learn. */
    public ModelSettings frozen() {
        return with(kind, Optimizer.SGD, 0, 0, 0);
    }

    public String describeLayers() {
        String towers = (experts > 0 ? Wording.count(experts) + " experts of " : "top ") + top;
        return switch (kind) {
            case DLRM -> "DLRM with bottom " + bottom + " and " + towers;
            case WIDE_DLRM -> "wide DLRM with bottom " + bottom + " and " + towers;
            case DCN ->
                "DCN-v2 with bottom " + bottom + ", " + Wording.count(crossLayers, "cross layer")
                        + (crossRank > 0 ? " of rank " + crossRank : "") + " and " + towers;
            case DEEPFM -> "DeepFM with bottom " + bottom + " and " + towers;
            case TOWERS -> top.isEmpty() ? "two towers" : "two towers, the user's with " + towers;
            case CUSTOM -> "a network of its trainer's own";
        };
    }

    private ModelSettings with(Kind newKind, Optimizer newOptimizer, float rate, float decay, float clip) {
        return new ModelSettings(
                newKind, bottom, crossLayers, crossRank, top, experts, dropout, newOptimizer, rate, decay, clip);
    }
}
