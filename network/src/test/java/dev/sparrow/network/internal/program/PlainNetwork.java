package dev.sparrow.network.internal.program;

import dev.sparrow.device.internal.Activation;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.network.internal.graph.Cellwise;
import dev.sparrow.network.internal.graph.Columns;
import dev.sparrow.network.internal.graph.Graph;
import dev.sparrow.network.internal.graph.Linear;
import dev.sparrow.network.internal.graph.Node;
import dev.sparrow.network.internal.graph.Normalization;
import dev.sparrow.network.internal.graph.Products;
import dev.sparrow.network.internal.graph.SampledSoftmax;
import dev.sparrow.network.internal.graph.Source;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A graph's forward pass for one example, in doubles and plain loops. */
record PlainNetwork(Graph graph, Noise noise) {
    double[] outputs(double[] weights, double[] numbers, double[] embeddings, int example) {
        var layout = new WeightLayout(graph);
        List<double[]> values = new ArrayList<>();
        for (Node node : graph.nodes()) {
            int at = values.size();
            List<double[]> in = node.inputs().stream().map(values::get).toList();
            int offset = layout.ofNode(at).isEmpty()
                    ? 0
                    : layout.ofNode(at).getFirst().offset();
            values.add(
                    switch (node.operator()) {
                        case SampledSoftmax _ ->
                            throw new IllegalArgumentException("It needs a whole batch, and is held to PyTorch");
                        case Source.Numbers _ -> numbers;
                        case Source.Embeddings _ -> embeddings;
                        case Source.Weights own -> Arrays.copyOfRange(weights, offset, offset + own.width());
                        case Source.Constant constant -> cells(constant.width(), _ -> constant.value());
                        case Columns.Slice slice ->
                            Arrays.copyOfRange(in.getFirst(), slice.first(), slice.first() + slice.count());
                        case Columns.Concat _ ->
                            in.stream().flatMapToDouble(Arrays::stream).toArray();
                        case Linear layer -> linear(layer, in.getFirst(), weights, offset);
                        case Cellwise cellwise ->
                            cells(in.getFirst().length, cell -> cell(cellwise, in, cell, at, example));
                        case Normalization.Normalize norm -> normalize(in, norm.dim());
                        case Normalization.Softmax _ -> softmax(in);
                        case Products.Interaction pairs -> interact(in.getFirst(), pairs);
                        case Products.Dots(int dim) ->
                            cells(
                                    in.getFirst().length / dim,
                                    j -> j < length(in, 2, dim) ? dot(in.getFirst(), j * dim, in.get(1), 0, dim) : 0);
                        case Products.WeightedSum(int dim) ->
                            cells(
                                    dim,
                                    c -> IntStream.range(0, length(in, 2, dim))
                                            .mapToDouble(j -> in.get(1)[j] * in.getFirst()[j * dim + c])
                                            .sum());
                    });
        }
        return values.getLast();
    }

    private double cell(Cellwise operator, List<double[]> in, int cell, int node, int example) {
        double x = in.getFirst()[cell];
        return switch (operator) {
            case Cellwise.Activate(Activation function) -> activate(function, x);
            case Cellwise.Scale scale -> x * scale.factor();
            case Cellwise.Sum _ -> x + in.get(1)[cell];
            case Cellwise.Product _ -> x * in.get(1)[cell] + (in.size() == 3 ? in.get(2)[cell] : 0);
            case Cellwise.Dropout(float rate) -> {
                Matrix none = Matrix.of(new Buffer(0, 0), 0, 0);
                var op = (Op.Dropout) noise.applyTo(List.of(new Op.Dropout(none, rate, node, 0, none)))
                        .getFirst();
                long hash = Hashes.at(op.key(), ((long) noise.firstExample() + example) * in.getFirst().length + cell);
                yield Hashes.fraction(hash) < op.rate() ? 0 : x / (1 - op.rate());
            }
        };
    }

    private static double activate(Activation function, double x) {
        return switch (function) {
            case RELU -> Math.max(x, 0);
            case LEAKY_RELU -> Math.max(x, 0.01 * x);
            case SIGMOID -> 1 / (1 + Math.exp(-x));
            case TANH -> Math.tanh(x);
            case SILU -> x / (1 + Math.exp(-x));
            case GELU -> x / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x)));
        };
    }

    private static double[] linear(Linear layer, double[] x, double[] weights, int offset) {
        return cells(layer.out(), unit -> {
            double sum = dot(x, 0, weights, offset + unit * x.length, x.length)
                    + (layer.bias() ? weights[offset + layer.out() * x.length + unit] : 0);
            return layer.relu() ? Math.max(sum, 0) : sum;
        });
    }

    private static double[] normalize(List<double[]> in, int dim) {
        return cells(in.getFirst().length, cell -> {
            double[] vector = Arrays.copyOfRange(in.getFirst(), cell / dim * dim, (cell / dim + 1) * dim);
            double mean = Arrays.stream(vector).sum() / dim;
            double variance =
                    Arrays.stream(vector).map(x -> (x - mean) * (x - mean)).sum() / dim;
            return cell / dim < length(in, 1, dim) ? (in.getFirst()[cell] - mean) / Math.sqrt(variance + 1e-5) : 0;
        });
    }

    private static double[] softmax(List<double[]> in) {
        int length = length(in, 1, 1);
        double sum = Arrays.stream(in.getFirst(), 0, length).map(Math::exp).sum();
        return cells(in.getFirst().length, j -> j < length ? Math.exp(in.getFirst()[j]) / sum : 0);
    }

    private static double[] interact(double[] vectors, Products.Interaction pairs) {
        int dim = pairs.dim();
        DoubleStream.Builder result = DoubleStream.builder();
        Arrays.stream(vectors, 0, pairs.keepsFirst() ? dim : 0).forEach(result);
        for (int i = 0; i < vectors.length; i += dim) {
            for (int j = i + dim; j < vectors.length; j += dim) {
                result.add(dot(vectors, i, vectors, j, dim));
            }
        }
        return result.build().toArray();
    }

    private static int length(List<double[]> in, int fillPlace, int dim) {
        int count = in.getFirst().length / dim;
        return in.size() > fillPlace ? (int) Math.round(in.get(fillPlace)[0] * count) : count;
    }

    private static double dot(double[] a, int aFrom, double[] b, int bFrom, int length) {
        double sum = 0;
        for (int k = 0; k < length; k++) {
            sum += a[aFrom + k] * b[bFrom + k];
        }
        return sum;
    }

    private static double[] cells(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count).mapToDouble(value).toArray();
    }
}
