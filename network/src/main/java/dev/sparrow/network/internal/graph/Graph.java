package dev.sparrow.network.internal.graph;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.network.Network;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A network, as it is saved and sent. The first two nodes are the numbers and the embeddings, and the last puts the
 * outputs side by side, one for each label.
 *
 * @param biases for each label, the parameter of one weight that is added to its output. Two towers have none
 */
public record Graph(List<Node> nodes, List<String> biases) implements Network, Checked {
    public static final int NUMBERS = 0;
    public static final int EMBEDDINGS = 1;
    static final int MAX_WIDTH = 1 << 24;

    /** From nodes in that order, but with the outputs apart. */
    public static Graph of(List<Node> nodes, List<Integer> outputs) {
        List<Node> all = new ArrayList<>(nodes);
        all.add(new Node(new Columns.Concat(), outputs));
        List<String> biases = OutputBiases.provide(all);
        var graph = new Graph(Fusion.of(all), biases);
        new WeightLayout(graph);
        return graph;
    }

    public int last() {
        return nodes.size() - 1;
    }

    /** That of each node's result. */
    public int[] widths() {
        int[] widths = new int[nodes.size()];
        for (int node = 0; node < widths.length; node++) {
            widths[node] = nodes.get(node).operator().width(inputWidths(node, widths));
        }
        return widths;
    }

    @Override
    public Map<String, List<Long>> shapes() {
        Map<String, List<Long>> shapes = new LinkedHashMap<>();
        new WeightLayout(this)
                .all()
                .forEach(placed -> shapes.put(placed.name(), placed.parameter().shape()));
        return Collections.unmodifiableMap(shapes);
    }

    @Override
    public void check() {
        boolean sound = nodes.size() > 2
                && nodes.get(NUMBERS).operator() instanceof Source.Numbers
                && nodes.get(EMBEDDINGS).operator() instanceof Source.Embeddings
                && nodes.getLast().operator() instanceof Columns.Concat;
        int[] readers = new int[nodes.size()];
        for (int node = last(); sound && node > EMBEDDINGS; node--) {
            Operator operator = nodes.get(node).operator();
            sound = (node == last() || readers[node] > 0)
                    && !(operator instanceof Source.Numbers || operator instanceof Source.Embeddings);
            for (int input : nodes.get(node).inputs()) {
                sound &= input < node && ++readers[input] > 0;
            }
        }
        if (!sound
                || !nodes.get(NUMBERS).inputs().isEmpty()
                || !nodes.get(EMBEDDINGS).inputs().isEmpty()) {
            throw new InvalidFieldException(
                    "nodes", "the numbers, the embeddings, and then nodes that each lead on to the last");
        }
        Map<String, List<Long>> shapes;
        try {
            shapes = shapes();
        } catch (BadInputException e) {
            throw new InvalidFieldException("nodes", "nodes that fit together (" + e.getMessage() + ")");
        }
        if ((endsInSoftmax() ? 0 : widths()[last()]) != biases.size()
                || !biases.stream().allMatch(bias -> List.of(1L).equals(shapes.get(bias)))) {
            throw new InvalidFieldException("biases", "the name of one weight for each output");
        }
    }

    /** Whether its output is a margin over the other examples of a batch, as that of two towers is. */
    public boolean endsInSoftmax() {
        return nodes.get(last() - 1).operator() instanceof SampledSoftmax;
    }

    /** The graph whose output is this node, with only the nodes that lead to it. */
    public Graph upTo(int output) {
        var unused = new BitSet();
        unused.set(EMBEDDINGS + 1, output);
        for (int node = output; node > EMBEDDINGS; node--) {
            if (!unused.get(node)) {
                nodes.get(node).inputs().forEach(unused::clear);
            }
        }
        List<Node> all = new ArrayList<>(nodes.subList(0, output + 1));
        all.add(new Node(new Columns.Concat(), List.of(output)));
        return new Graph(Fusion.without(unused, all), List.of());
    }

    /** How often each node is an input. */
    public static int[] readers(List<Node> nodes) {
        int[] readers = new int[nodes.size()];
        nodes.forEach(node -> node.inputs().forEach(input -> readers[input]++));
        return readers;
    }

    List<Integer> inputWidths(int node, int[] widths) {
        return nodes.get(node).inputs().stream().map(input -> widths[input]).toList();
    }
}
