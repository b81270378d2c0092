package dev.sparrow.network.internal;

import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.device.internal.Op;
import dev.sparrow.network.internal.graph.Cellwise;
import dev.sparrow.network.internal.graph.Columns;
import dev.sparrow.network.internal.graph.Graph;
import dev.sparrow.network.internal.graph.Linear;
import dev.sparrow.network.internal.graph.Node;
import dev.sparrow.network.internal.graph.Normalization;
import dev.sparrow.network.internal.graph.Operator;
import dev.sparrow.network.internal.graph.SampledSoftmax;
import dev.sparrow.network.internal.graph.Source;
import java.util.ArrayList;
import java.util.List;

/**
 * The network that learns from events. The user's tower blends some sums of the latest items, and adds a linear layer of them and any hidden ones. The
 * item's tower sums the vectors of its id and its columns. An item's vector has the length 1, and a user's one over the temperature.
 *
 * <p>The embeddings are the user's sums, and then the parts of each candidate. Only the user's tower has dense weights.
 */
public final class TwoTowers {
    /** How many vectors of this length an example has: for its history, and for each of its candidates. */
    public record Shape(int dim, int histories, int candidates, int itemParts) {}

    private final List<Node> nodes = new ArrayList<>();
    private final Shape shape;
    private final int dim;

    private TwoTowers(Shape shape) {
        this.shape = shape;
        dim = shape.dim();
        add(new Source.Numbers(shape.candidates() * Op.SampledSoftmax.CANDIDATE_FLOATS));
        add(new Source.Embeddings((shape.histories() + shape.candidates() * shape.itemParts()) * dim));
    }

    public static Graph of(Shape shape, ModelSettings settings, float temperature) {
        return new TwoTowers(shape).build(settings, temperature);
    }

    public static Graph userTower(Graph towers) {
        return tower(towers, SampledSoftmax.USER);
    }

    /** That of an example's first candidate. */
    public static Graph itemTower(Graph towers) {
        return tower(towers, SampledSoftmax.OWN_ITEM);
    }

    private static Graph tower(Graph towers, int input) {
        return towers.upTo(towers.nodes().get(towers.last() - 1).inputs().get(input));
    }

    private Graph build(ModelSettings settings, float temperature) {
        List<Integer> inputs = new ArrayList<>(List.of(Graph.NUMBERS, withLength(user(settings), 1 / temperature)));
        for (int candidate = 0; candidate < shape.candidates(); candidate++) {
            int first = shape.histories() + candidate * shape.itemParts();
            inputs.add(withLength(sumOfVectors(Graph.EMBEDDINGS, first, shape.itemParts()), 1));
        }
        nodes.add(new Node(new SampledSoftmax(), List.copyOf(inputs)));
        add(new Columns.Concat(), nodes.size() - 1);
        return new Graph(List.copyOf(nodes), List.of());
    }

    private int user(ModelSettings settings) {
        int width = shape.histories() * dim;
        int history = add(new Columns.Slice(0, width), Graph.EMBEDDINGS);
        if (settings.dropout() > 0) {
            history = add(new Cellwise.Dropout(settings.dropout()), history);
        }
        int gate = add(new Source.Weights("user.gate", width, 1f / shape.histories()));
        int blend = sumOfVectors(add(new Cellwise.Product(), history, gate), 0, shape.histories());
        int user = add(new Cellwise.Sum(), blend, add(new Linear("user.linear", dim, true, true, false), history));
        if (settings.top().isEmpty()) {
            return user;
        }
        int hidden = history;
        for (int layer = 0; layer < settings.top().size(); layer++) {
            hidden = add(new Linear("user.hidden." + layer, settings.top().get(layer), true, false, true), hidden);
        }
        return add(new Cellwise.Sum(), user, add(new Linear("user.output", dim, false, false, false), hidden));
    }

    private int sumOfVectors(int source, int first, int count) {
        int sum = add(new Columns.Slice(first * dim, dim), source);
        for (int next = first + 1; next < first + count; next++) {
            sum = add(new Cellwise.Sum(), sum, add(new Columns.Slice(next * dim, dim), source));
        }
        return sum;
    }

    private int withLength(int vector, float length) {
        return add(new Cellwise.Scale(length / (float) Math.sqrt(dim)), add(new Normalization.Normalize(dim), vector));
    }

    private int add(Operator operator, Integer... inputs) {
        nodes.add(new Node(operator, List.of(inputs)));
        return nodes.size() - 1;
    }
}
