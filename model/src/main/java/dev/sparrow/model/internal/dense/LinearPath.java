package dev.sparrow.model.internal.dense;

import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.network.internal.StockModels;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Dense weights with which a DLRM adds a linear model to its logit. A DLRM has only products of two vectors, and is slow to
 * learn what each column does alone.
 *
 * <p>Cell 0 of the bottom network's vector is a constant, so its product with an embedding reads that embedding's cell 0. Cells 1
 * and 2 hold the numbers' weighted sum and its negative, since a ReLU passes only one sign. Units 0 and 1 of every hidden
 * layer hand such a pair on.
 *
 * @param towers the top network of each label
 * @param gain the constant, by which an id's linear weight learns faster than the rest of its row
 */
public record LinearPath(List<Layer> bottom, List<List<Layer>> towers, int vectors, float gain) {
    record Layer(WeightLayout.Placed weight, WeightLayout.Placed bias) {
        int in() {
            return weight.parameter().columns();
        }

        int out() {
            return weight.parameter().rows();
        }
    }

    private static final int PAIR = 2;
    private static final int CELLS = 1 + PAIR;
    private static final double MOST_GAIN = 8;
    /** What the gain may make of a table's rate, and of its first values. */
    private static final double MOST_RATE = 0.16;

    private static final double MOST_RANGE = 0.08;

    /** Empty unless the model is a DLRM with a number, and with room for the path. */
    public static Optional<LinearPath> of(ModelSpec model) {
        ModelSettings dense = model.dense();
        boolean fits = dense.kind() == ModelSettings.Kind.DLRM
                && dense.experts() == 0
                && model.schema().numberCount() > 0
                && model.dim() >= CELLS
                && model.tables().stream().allMatch(table -> table.dim() == model.dim())
                && Stream.concat(dense.bottom().stream(), dense.top().stream()).allMatch(width -> width >= PAIR);
        if (!fits) {
            return Optional.empty();
        }
        WeightLayout layout = model.weights();
        int labels = model.schema().targets().labels().size();
        return Optional.of(new LinearPath(
                layers(layout, "bottom", dense.bottom()),
                IntStream.range(0, labels)
                        .mapToObj(label -> layers(layout, StockModels.towerName(label, labels), dense.top()))
                        .toList(),
                1
                        + (int) model.schema().columns().stream()
                                .filter(column -> column.bag().isPresent())
                                .count(),
                gainOf(model)));
    }

    /** Lays the path through a network's first weights. Those of the numbers stay as they were drawn. */
    public void layBeside(Buffer weights) {
        Layer first = bottom.getFirst();
        float[] numberWeights = new float[first.in()];
        for (int number = 0; number < numberWeights.length; number++) {
            numberWeights[number] = Memory.floatAt(cell(weights, first, 0, number), 0) / (float) MOST_GAIN;
        }
        lay(weights, numberWeights);
    }

    private void lay(Buffer weights, float[] numberWeights) {

        for (int k = 0; k < bottom.size(); k++) {
            layPair(
                    weights,
                    bottom.get(k),
                    k == bottom.size() - 1 ? 1 : 0,
                    k == 0 ? numberWeights : new float[] {1, -1});
        }
        clear(weights, bottom.getLast(), 0, gain);
        // The top network reads the bottom's vector, and next its product with each embedding.
        int dim = bottom.getLast().out();
        float[] terms = new float[dim + vectors - 1];
        terms[1] = 1;
        terms[2] = -1;
        Arrays.fill(terms, dim, terms.length, 1);
        towers.forEach(top -> layTower(weights, top, terms));
    }

    private static void layTower(Buffer weights, List<Layer> top, float[] terms) {
        for (int unit = 0; unit < top.getFirst().out(); unit++) {
            Memory.setFloat(cell(weights, top.getFirst(), unit, 0), 0, 0);
        }
        for (int k = 0; k < top.size() - 1; k++) {
            layPair(weights, top.get(k), 0, k == 0 ? terms : new float[] {1, -1});
        }
        setInputs(weights, top.getLast(), 0, top.size() == 1 ? terms : new float[] {1, -1}, 1);
    }

    private static void layPair(Buffer weights, Layer layer, int firstUnit, float[] inputs) {
        for (int unit = 0; unit < PAIR; unit++) {
            clear(weights, layer, firstUnit + unit, 0);
            setInputs(weights, layer, firstUnit + unit, inputs, unit == 0 ? 1 : -1);
        }
    }

    private static void setInputs(Buffer weights, Layer layer, int unit, float[] inputs, int sign) {
        for (int input = 0; input < inputs.length; input++) {
            Memory.setFloat(cell(weights, layer, unit, input), 0, sign * inputs[input]);
        }
    }

    private static void clear(Buffer weights, Layer layer, int unit, float bias) {
        Memory.clear(cell(weights, layer, unit, 0), (long) layer.in() * Float.BYTES);
        Memory.setFloat(layer.bias().in(weights).address(0, unit), 0, bias);
    }

    private static long cell(Buffer weights, Layer layer, int unit, int input) {
        return layer.weight().in(weights).address(unit, input);
    }

    private static List<Layer> layers(WeightLayout layout, String name, List<Integer> hidden) {
        return IntStream.rangeClosed(0, hidden.size())
                .mapToObj(k -> new Layer(
                        layout.named(name + "." + k + ".weight").orElseThrow(),
                        layout.named(name + "." + k + ".bias").orElseThrow()))
                .toList();
    }

    /** Only Adagrad's steps are bounded and fade, whatever the size of the gradient. */
    private static float gainOf(ModelSpec model) {
        double gain = model.dense().optimizer() == Optimizer.SGD ? 1 : MOST_GAIN;
        for (TableSpec table : model.tables()) {

            gain = Math.min(
                    gain,
                    table.optimizer().isAdagrad()
                            ? Math.min(MOST_RATE / table.learningRate(), MOST_RANGE / table.initRange())
                            : 1);
        }
        return (float) Math.max(1, gain);
    }
}
