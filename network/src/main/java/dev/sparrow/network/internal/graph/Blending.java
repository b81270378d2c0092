package dev.sparrow.network.internal.graph;

import java.util.ArrayList;
import java.util.List;

/** Makes a trained network one member of an ensemble. Its weights keep their names and their places. */
public final class Blending {
    private Blending() {}

    /**
     * The graph takes one more number, and adds it to its output. All of the output but its bias is scaled by the share. The graph has
     * to end in one linear layer.
     */
    public static Graph of(Graph graph, float share) {
        int numbers = graph.widths()[Graph.NUMBERS];
        List<Node> nodes = new ArrayList<>(List.of(
                new Node(new Source.Numbers(numbers + 1), List.of()),
                graph.nodes().get(Graph.EMBEDDINGS)));
        int[] places = new int[graph.last()];
        places[Graph.EMBEDDINGS] = Graph.EMBEDDINGS;
        if (Graph.readers(graph.nodes())[Graph.NUMBERS] > 0) {
            places[Graph.NUMBERS] = add(nodes, new Columns.Slice(0, numbers), List.of(Graph.NUMBERS));
        }
        int output = graph.last() - 1;
        for (int at = Graph.EMBEDDINGS + 1; at <= output; at++) {
            Node node = graph.nodes().get(at);
            List<Integer> inputs =
                    node.inputs().stream().map(input -> places[input]).toList();
            places[at] = add(
                    nodes,
                    node.operator(),
                    at < output ? inputs : List.of(add(nodes, new Cellwise.Scale(share), inputs)));
        }
        int others = add(nodes, new Columns.Slice(numbers, 1), List.of(Graph.NUMBERS));
        add(nodes, new Columns.Concat(), List.of(add(nodes, new Cellwise.Sum(), List.of(places[output], others))));
        return new Graph(List.copyOf(nodes), graph.biases());
    }

    public static boolean fits(Graph graph) {
        return graph.nodes().getLast().inputs().equals(List.of(graph.last() - 1))
                && graph.nodes().get(graph.last() - 1).operator() instanceof Linear layer
                && !layer.relu();
    }

    private static int add(List<Node> nodes, Operator operator, List<Integer> inputs) {
        nodes.add(new Node(operator, inputs));
        return nodes.size() - 1;
    }
}
