package dev.sparrow.network.internal.graph;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Vectors;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.List;

/**
 * The margin of each example's own item over all other candidates of the device's batch, as in {@link Op.SampledSoftmax}. Its inputs
 * are the candidates' numbers, the user's vector, and then the vector of each candidate.
 */
@JsonTypeName("sampled-softmax")
public record SampledSoftmax() implements Operator {
    public static final int USER = 1;
    public static final int OWN_ITEM = 2;

    @Override
    public int width(List<Integer> inputs) {
        Widths.require(
                inputs.size() > OWN_ITEM
                        && inputs.getFirst() == (inputs.size() - OWN_ITEM) * Op.SampledSoftmax.CANDIDATE_FLOATS,
                "a sampled softmax takes two numbers for each candidate",
                inputs);
        Widths.ofEqual(inputs.size() - USER, inputs.subList(USER, inputs.size()));
        return 1;
    }

    /** One vector to work in, and then the scores. */
    @Override
    public int keptWidth(List<Integer> inputs, int maxExamples) {
        return inputs.get(USER) + (inputs.size() - OWN_ITEM) * maxExamples;
    }

    @Override
    public void forward(Forward node) {
        for (int item = OWN_ITEM; item < node.inputCount(); item++) {
            node.emit(product(node.input(USER), node.input(item).transpose(), scores(node, item, 1)));
        }
        node.emit(new Op.SampledSoftmax(
                scores(node, OWN_ITEM, node.inputCount() - OWN_ITEM), node.input(0), node.output()));
    }

    /** The margins' gradients scale the narrow side of each product, and never the scores. */
    @Override
    public void backward(Backward node) {
        int dim = node.inputWidth(USER);
        Matrix gradient = node.outputGradient();
        Matrix work = node.kept().columnRange(0, dim);
        for (int item = OWN_ITEM; item < node.inputCount(); item++) {
            node.emit(product(scores(node, item, 1), node.input(item), work));
            node.add(USER, (target, add) -> new Op.OuterProduct(gradient, work, add, new Vectors(target, dim)));
        }
        node.emit(new Op.OuterProduct(gradient, node.input(USER), false, new Vectors(work, dim)));
        for (int item = OWN_ITEM; item < node.inputCount(); item++) {
            Matrix slopes = scores(node, item, 1).transpose();
            node.set(item, target -> product(slopes, work, target));
        }
    }

    /** Those against the candidates of so many inputs. */
    private static Matrix scores(Forward node, int firstInput, int inputs) {
        Matrix kept = node.kept();
        return kept.columnRange(node.inputWidth(USER) + (firstInput - OWN_ITEM) * kept.rows(), inputs * kept.rows());
    }

    private static Op product(Matrix a, Matrix b, Matrix result) {
        return new Op.MatMul(a, b, result, new Op.Epilogue.None());
    }
}
