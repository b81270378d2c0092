package dev.sparrow.network.internal.program;

import static org.junit.jupiter.api.Named.named;

import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.network.Attention;
import dev.sparrow.network.CrossNetwork;
import dev.sparrow.network.FactorizationMachine;
import dev.sparrow.network.Inputs;
import dev.sparrow.network.LayerNorm;
import dev.sparrow.network.Mlp;
import dev.sparrow.network.Network;
import dev.sparrow.network.SoftmaxGate;
import dev.sparrow.network.SqueezeExcitation;
import dev.sparrow.network.Tensor;
import dev.sparrow.network.internal.StockModels;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GradientTest {
    /** Each takes a tensor of width 12 that has weights behind it. */
    static Stream<Named<BiFunction<Inputs, Tensor, Tensor>>> layers() {
        return Stream.of(
                named("linear", (_, x) -> x.linear("a", 19)),
                named("projection", (_, x) -> x.project("a", 3).relu()),
                named("fused ReLUs", (_, x) -> Mlp.of("a", x, List.of(5, 4), 0, 3)),
                named("ReLU", (_, x) -> x.times(2).relu()),
                named("leaky ReLU", (_, x) -> x.leakyRelu()),
                named("sigmoid", (_, x) -> x.times(5).sigmoid()),
                named("tanh", (_, x) -> x.tanh()),
                named("SiLU", (_, x) -> x.silu()),
                named("GELU", (_, x) -> x.gelu()),
                named("softmax", (_, x) -> x.softmax()),
                named("dropout", (_, x) -> x.dropout(0.25f).tanh().dropout(0.5f)),
                named("layer norm", (_, x) -> LayerNorm.of("a", x)),
                named("concatenation", (in, x) -> Tensor.concat(x, in.numbers(), x.tanh(), in.embedding("user"), x)),
                named(
                        "slices",
                        (_, x) -> Tensor.concat(x.columns(1, 5), x.columns(3, 4).columns(1, 2))),
                named("sum", (in, x) -> x.plus(x).minus(x.tanh()).columns(0, 4).plus(in.embedding("item"))),
                named(
                        "product",
                        (in, x) -> x.times(x)
                                .times(x.sigmoid())
                                .times(in.numbers("price"))
                                .times(x.columns(2, 1))),
                named("dot interaction", (_, x) -> x.split(3).pairwiseDots()),
                named(
                        "DLRM interaction",
                        (in, x) -> Tensor.concat(x.linear("a", 4).relu(), in.embedding("user"), x)
                                .split(4)
                                .firstAndPairwiseDots()),
                named("interaction of no ReLU", (_, x) -> x.split(4).firstAndPairwiseDots()),
                named("cross", (_, x) -> CrossNetwork.of("a", x, 2)),
                named("low-rank cross", (_, x) -> CrossNetwork.lowRank("a", x, 3, 2)),
                named("factorisation machine", (_, x) -> FactorizationMachine.of(x.split(4))),
                named("gate", (in, x) -> SoftmaxGate.of("a", in.embedding("site"), x.split(3))),
                named(
                        "squeeze and excitation",
                        (in, x) -> Tensor.concat(SqueezeExcitation.of("a", List.of(x, in.embedding("site")), 3))),
                named("attention", (in, x) -> Attention.of("a", x.columns(4, 4), in.sequence("seen"))),
                named("sum of a history", (in, x) -> in.sequence("seen").sum().times(x.columns(0, 4))));
    }

    @ParameterizedTest
    @MethodSource("layers")
    void aLayersGradientIsItsSlope(BiFunction<Inputs, Tensor, Tensor> layer) {
        var inputs = GradientCheck.COLUMNS.build();
        Tensor result = layer.apply(
                inputs,
                Tensor.concat(inputs.numbers("pair"), inputs.embedding("user")).linear("in", 12));
        GradientCheck.of(Network.of(inputs, result.linear("first", 1), result.project("second", 1)), 1);
    }

    @ParameterizedTest
    @CsvSource({"DLRM, 0, 0", "DLRM, 0, 3", "DCN, 2, 0", "DEEPFM, 0, 0", "DEEPFM, 0, 2"})
    void aStockModelsGradientIsItsSlope(ModelSettings.Kind kind, int rank, int experts) {
        var settings =
                new ModelSettings(kind, List.of(3), 2, rank, List.of(4, 3), experts, 0.25f, Optimizer.SGD, 0, 0, 0);
        GradientCheck.of(new StockModels(settings, 4).of(GradientCheck.COLUMNS.build()), 2);
    }

    /** Tensors with several readers, or none, are where buffers could be shared wrongly. */
    @Property(tries = 80, seed = "1", shrinking = ShrinkingMode.OFF)
    void anyGraphsGradientIsItsSlope(@ForAll long seed) {
        var random = new Random(seed);
        var inputs = GradientCheck.COLUMNS.build();
        List<Tensor> made =
                new ArrayList<>(List.of(inputs.numbers(), inputs.embedding("user"), inputs.embedding("item")));
        Supplier<Tensor> any = () -> made.get(made.size() - 1 - random.nextInt(random.nextBoolean() ? 3 : made.size()));
        for (int step = random.nextInt(1, 14); step > 0; step--) {
            made.add(randomStep(random, inputs, any, "layer" + step));
        }
        GradientCheck.of(
                Network.of(inputs, made.getLast().linear("first", 1), any.get().columns(random.nextInt(4), 1)), seed);
    }

    /** From tensors of width 4, another. */
    private static Tensor randomStep(Random random, Inputs inputs, Supplier<Tensor> any, String name) {
        Tensor x = any.get();
        return switch (random.nextInt(13)) {
            case 0 -> x.linear(name, 4);
            case 1 -> x.linear(name, 4).relu();
            case 2 -> x.tanh();
            case 3 -> x.plus(any.get());
            case 4 -> x.times(any.get());
            case 5 -> Tensor.concat(x, any.get()).columns(random.nextInt(5), 4);
            case 6 -> Tensor.concat(x.columns(2, 2), any.get().columns(0, 2));
            case 7 ->
                Tensor.concat(x, any.get(), any.get())
                        .split(4)
                        .firstAndPairwiseDots()
                        .columns(3, 4);
            case 8 -> Tensor.concat(x, any.get()).linear(name, 4);
            case 9 -> x.columns(0, 4);
            case 10 -> x.dropout(0.25f).plus(Tensor.weights(name, 4, 0));
            case 11 ->
                inputs.sequence("seen")
                        .weightedSum(inputs.sequence("seen")
                                .softmax(inputs.sequence("seen").dots(x)));
            default ->
                Tensor.concat(x, any.get(), any.get(), any.get()).split(4).dots(any.get());
        };
    }
}
