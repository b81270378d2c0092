package dev.sparrow.network.internal.program;

import static java.util.Objects.requireNonNull;

import dev.sparrow.network.internal.graph.Columns;
import dev.sparrow.network.internal.graph.Graph;
import dev.sparrow.network.internal.graph.Linear;
import dev.sparrow.network.internal.graph.Operator;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Where each node's values lie. A slice is a view of its input, and the inputs of a concatenation are written straight into it. */
final class Placement {
    private final Graph graph;
    private final int[] widths;
    private final int[] readers;
    private final Slot[] values;
    private final Map<Integer, Slot> kept = new HashMap<>();
    private final List<Integer> bufferWidths = new ArrayList<>();
    private final BitSet learning = new BitSet();
    private final BitSet split = new BitSet();

    /** For each node, the columns that slices read. */
    private final Map<Integer, BitSet> sliced = new HashMap<>();

    Placement(Graph graph, WeightLayout weights, int maxExamples) {
        this.graph = graph;
        widths = graph.widths();
        readers = Graph.readers(graph.nodes());
        values = new Slot[widths.length];
        for (int node = graph.last(); node >= 0; node--) {
            place(node);
        }
        split.set(0, widths.length);
        for (int node = 0; node < widths.length; node++) {
            List<Integer> inputs = inputs(node);
            int keptWidth =
                    operator(node).keptWidth(inputs.stream().map(this::width).toList(), maxExamples);
            if (keptWidth > 0) {
                kept.put(node, newBuffer(keptWidth));
            }
            learning.set(
                    node,
                    node == Graph.EMBEDDINGS
                            || !weights.ofNode(node).isEmpty()
                            || inputs.stream().anyMatch(learning::get));
            if (operator(node) instanceof Columns.Slice slice) {
                noteSlice(node, inputs.getFirst(), slice);
            } else {
                inputs.forEach(split::clear);
            }
        }
    }

    int nodes() {
        return widths.length;
    }

    Operator operator(int node) {
        return graph.nodes().get(node).operator();
    }

    List<Integer> inputs(int node) {
        return graph.nodes().get(node).inputs();
    }

    int width(int node) {
        return widths[node];
    }

    Slot value(int node) {
        return values[node];
    }

    Slot kept(int node) {
        return requireNonNull(kept.get(node));
    }

    List<Integer> bufferWidths() {
        return bufferWidths;
    }

    /** Whether weights or embeddings lead to it. */
    boolean learns(int node) {
        return learning.get(node);
    }

    /** Whether only slices read it, and no two of them the same column. Their gradients can then lie in its own. */
    boolean isSplit(int node) {
        return split.get(node) && sliced.containsKey(node);
    }

    /** The columns that the slices of a split node read. */
    BitSet slicedColumns(int node) {
        return requireNonNull(sliced.get(node));
    }

    /** The linear layer whose ReLU gives the first columns of a node, so many, if they reach only that node's one reader. */
    OptionalInt leadingRelu(int node, int width) {
        if (readers[node] != 1) {
            return OptionalInt.empty();
        }
        return switch (operator(node)) {
            case Linear layer when layer.relu() && layer.out() == width -> OptionalInt.of(node);
            case Columns.Concat _ -> leadingRelu(inputs(node).getFirst(), width);
            default -> OptionalInt.empty();
        };
    }

    private void place(int node) {
        if (operator(node) instanceof Columns.Slice) {
            return;
        }
        if (values[node] == null) {
            values[node] = newBuffer(widths[node]);
        }
        int first = 0;
        for (int input : operator(node) instanceof Columns.Concat ? inputs(node) : List.<Integer>of()) {
            // The numbers arrive as one block, with no other columns between their rows.
            if (values[input] == null && input != Graph.NUMBERS && !(operator(input) instanceof Columns.Slice)) {
                values[input] = values[node].columns(first, widths[input]);
            }
            first += widths[input];
        }
    }

    private Slot newBuffer(int width) {
        bufferWidths.add(width);
        return new Slot(bufferWidths.size() - 1, 0, width);
    }

    private void noteSlice(int node, int input, Columns.Slice slice) {
        values[node] = values[input].columns(slice.first(), slice.count());
        BitSet columns = sliced.computeIfAbsent(input, _ -> new BitSet());
        int end = slice.first() + slice.count();
        if (!columns.get(slice.first(), end).isEmpty()) {
            split.clear(input);
        }
        columns.set(slice.first(), end);
    }
}
