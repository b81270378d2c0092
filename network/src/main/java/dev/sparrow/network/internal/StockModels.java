package dev.sparrow.network.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.network.CrossNetwork;
import dev.sparrow.network.FactorizationMachine;
import dev.sparrow.network.Inputs;
import dev.sparrow.network.Mlp;
import dev.sparrow.network.Network;
import dev.sparrow.network.Sequence;
import dev.sparrow.network.SoftmaxGate;
import dev.sparrow.network.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The networks that {@code model.kind} names.
 *
 * @param dim the length of the vectors that interact
 */
public record StockModels(ModelSettings settings, int dim) {
    public Network of(Inputs inputs) {
        if (inputs.numbers().width() == 0 && inputs.features().isEmpty()) {
            throw new BadInputException(
                    "A model needs a number column or a category column, but the input has neither. Check data.features.");
        }
        return Network.of(
                inputs,
                switch (settings.kind()) {
                    case DLRM, WIDE_DLRM -> dlrm(inputs);
                    case DCN -> dcn(inputs);
                    case DEEPFM -> deepFm(inputs);
                    case TOWERS, CUSTOM ->
                        throw new IllegalStateException("Such a network is saved, and never derived");
                });
    }

    private List<Tensor> dlrm(Inputs inputs) {
        boolean hasNumbers = inputs.numbers().width() > 0;
        if (!hasNumbers && inputs.features().size() < 2) {
            throw new BadInputException(
                    "A DLRM needs a number column or two category columns, but the input has only one category. Check data.features.");
        }
        Tensor all = vectors(inputs, true);
        Sequence vectors = all.split(dim);
        List<Tensor> deep = towers(inputs, hasNumbers ? vectors.firstAndPairwiseDots() : vectors.pairwiseDots());
        return settings.kind() == ModelSettings.Kind.DLRM
                ? deep
                : IntStream.range(0, deep.size())
                        .mapToObj(label -> withFirstOrder(deep, all, label))
                        .toList();
    }

    private static Tensor withFirstOrder(List<Tensor> deep, Tensor vectors, int label) {
        return deep.get(label).plus(vectors.project("first-order." + label, 1));
    }

    private List<Tensor> dcn(Inputs inputs) {
        Tensor x0 = vectors(inputs, false);
        return towers(
                inputs,
                settings.crossRank() == 0
                        ? CrossNetwork.of("cross", x0, settings.crossLayers())
                        : CrossNetwork.lowRank("cross", x0, settings.crossLayers(), settings.crossRank()));
    }

    private List<Tensor> deepFm(Inputs inputs) {
        Tensor vectors = vectors(inputs, true);
        Tensor pairs = FactorizationMachine.of(vectors.split(dim));
        List<Tensor> deep = towers(inputs, vectors);
        List<Tensor> outputs = new ArrayList<>();
        for (int label = 0; label < deep.size(); label++) {
            // What raises one label may lower another.
            Tensor second =
                    deep.size() == 1 ? pairs : pairs.times(Tensor.weights("second-order." + label + ".weight", 1, 1));
            outputs.add(withFirstOrder(deep, vectors, label).plus(second));
        }
        return outputs;
    }

    /** The bottom network's vector, if there are numbers, and then each embedding. */
    private Tensor vectors(Inputs inputs, boolean ofOneDim) {
        List<Tensor> vectors = new ArrayList<>();
        if (inputs.numbers().width() > 0) {
            vectors.add(Mlp.of("bottom", inputs.numbers(), settings.bottom(), 0, dim)
                    .relu());
        }
        for (String feature : inputs.features()) {
            Tensor embedding = inputs.embedding(feature);
            vectors.add(
                    ofOneDim && embedding.width() != dim
                            ? embedding.project("projections." + feature, dim)
                            : embedding);
        }
        return Tensor.concat(vectors);
    }

    /** For each label, a network of its own or a gate over the experts that all share. */
    private List<Tensor> towers(Inputs inputs, Tensor shared) {
        int labels = inputs.labels().size();
        IntFunction<String> tower = label -> towerName(label, labels);
        if (settings.experts() == 0) {
            return IntStream.range(0, labels)
                    .mapToObj(label -> Mlp.of(tower.apply(label), shared, settings.top(), settings.dropout(), 1))
                    .toList();
        }
        Sequence experts = Tensor.concat(IntStream.range(0, settings.experts())
                        .mapToObj(expert -> Mlp.hidden("experts." + expert, shared, settings.top(), settings.dropout()))
                        .toList())
                .split(settings.top().getLast());
        return IntStream.range(0, labels)
                .mapToObj(label ->
                        SoftmaxGate.of("gates." + label, shared, experts).linear(tower.apply(label) + ".0", 1))
                .toList();
    }

    public static String towerName(int label, int labels) {
        return labels == 1 ? "top" : "tops." + label;
    }
}
