package dev.sparrow.network.internal.graph;

import dev.sparrow.device.internal.Activation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Folds a ReLU into the linear layer before it, and a sum into the product before it, where nothing else reads between them. */
final class Fusion {
    private Fusion() {}

    static List<Node> of(List<Node> plain) {
        int[] readers = Graph.readers(plain);
        List<Node> nodes = new ArrayList<>(plain);
        BitSet gone = new BitSet();
        for (int at = 0; at < nodes.size(); at++) {
            Node node = nodes.get(at);
            for (int place = 0; place < node.inputs().size(); place++) {
                int input = node.inputs().get(place);
                Optional<Node> fused = readers[input] == 1 ? fuse(nodes.get(input), node, place) : Optional.empty();
                if (fused.isPresent()) {
                    nodes.set(at, fused.get());
                    gone.set(input);
                    break;
                }
            }
        }
        return without(gone, nodes);
    }

    private static Optional<Node> fuse(Node first, Node second, int place) {
        if (first.operator() instanceof Linear layer
                && layer.bias()
                && !layer.relu()
                && second.operator().equals(new Cellwise.Activate(Activation.RELU))) {
            return Optional.of(
                    new Node(new Linear(layer.name(), layer.out(), true, layer.zeroed(), true), first.inputs()));
        }
        if (first.operator() instanceof Cellwise.Product
                && first.inputs().size() == 2
                && second.operator() instanceof Cellwise.Sum) {
            return Optional.of(new Node(
                    first.operator(),
                    List.of(
                            first.inputs().get(0),
                            first.inputs().get(1),
                            second.inputs().get(1 - place))));
        }
        return Optional.empty();
    }

    static List<Node> without(BitSet gone, List<Node> nodes) {
        int[] places = new int[nodes.size()];
        List<Node> kept = new ArrayList<>();
        for (int at = gone.nextClearBit(0); at < nodes.size(); at = gone.nextClearBit(at + 1)) {
            places[at] = kept.size();
            kept.add(new Node(
                    nodes.get(at).operator(),
                    nodes.get(at).inputs().stream().map(input -> places[input]).toList()));
        }
        return List.copyOf(kept);
    }
}
