package dev.sparrow.network.internal.program;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.network.internal.graph.Graph;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * A graph, compiled for one device: buffers for up to so many examples, and the operations that a step replays. Whoever
 * runs it fills the numbers and the embeddings before the forward pass, and the outputs' gradient before the backward.
 * For one thread at a time.
 */
public final class Program {
    private static final int BEFORE = -1;
    private static final int AFTER = Integer.MAX_VALUE;

    /** The operations for one number of examples, and the matrices at their ends. */
    public record Pass(List<Op> ops, Matrix numbers, Matrix embeddings, Matrix outputs) {}

    private final Placement placement;
    private final WeightLayout layout;
    private final Storage storage;
    private final boolean trains;
    private final int maxExamples;

    /** Nearly every batch is whole, so its operations are described once. */
    private final Pass wholeForward;

    private final Optional<Pass> wholeBackward;

    /** Where devices divide a batch unevenly, the last has the same short share in every step. */
    private Pass latestForward;

    private Optional<Pass> latestBackward;

    private Program(
            Graph graph,
            int maxExamples,
            Buffer weights,
            Optional<Buffer> weightGradient,
            LongFunction<Buffer> memory) {
        this.maxExamples = maxExamples;
        trains = weightGradient.isPresent();
        layout = new WeightLayout(graph);
        placement = new Placement(graph, layout, maxExamples);
        var plan = new BufferPlan();
        lowerForward(plan, 1);
        if (trains) {
            lowerBackward(plan, 1);
        }
        Set<Integer> apart = Set.of(
                placement.value(Graph.NUMBERS).buffer(),
                placement.value(graph.last()).buffer());
        storage = new Allocated(
                plan.allocate(maxExamples, apart, memory),
                memory.apply((long) plan.zeroFloats() * Float.BYTES),
                weights,
                weightGradient.orElse(weights.slice(0, 0)));
        wholeForward = lowerForward(storage, maxExamples);
        wholeBackward = weightGradient.map(_ -> lowerBackward(storage, maxExamples));
        latestForward = wholeForward;
        latestBackward = wholeBackward;
    }

    /** {@code memory} gives zeroed buffers. */
    public static Program forTraining(
            Graph graph, int maxExamples, Buffer weights, Buffer weightGradient, LongFunction<Buffer> memory) {
        return new Program(graph, maxExamples, weights, Optional.of(weightGradient), memory);
    }

    /** It has no backward pass, so it keeps far fewer buffers. */
    public static Program forScoring(Graph graph, int maxExamples, Buffer weights, LongFunction<Buffer> memory) {
        return new Program(graph, maxExamples, weights, Optional.empty(), memory);
    }

    /** The rows of the numbers and of the outputs have no padding. */
    public Pass forward(int examples) {
        if (examples != maxExamples && examples != latestForward.outputs().rows()) {
            latestForward = lowerForward(storage, examples);
        }
        return examples == maxExamples ? wholeForward : latestForward;
    }

    /** Its matrices are the gradients of the forward's, and that of the numbers is empty. It may overwrite any of the forward's. */
    public Pass backward(int examples) {
        if (examples != maxExamples
                && examples != latestBackward.orElseThrow().outputs().rows()) {
            latestBackward = Optional.of(lowerBackward(storage, examples));
        }
        return (examples == maxExamples ? wholeBackward : latestBackward).orElseThrow();
    }

    private Pass lowerForward(Storage memory, int examples) {
        var lowering = new ForwardLowering(placement, layout, memory, examples, trains);
        return new Pass(
                lowering.lower(),
                lowering.at(placement.value(Graph.NUMBERS), BEFORE),
                lowering.at(placement.value(Graph.EMBEDDINGS), BEFORE),
                lowering.at(placement.value(placement.nodes() - 1), placement.nodes()));
    }

    private Pass lowerBackward(Storage memory, int examples) {
        var lowering = new BackwardLowering(placement, layout, memory, examples);
        List<Op> ops = lowering.lower();
        Matrix outputs = lowering.at(lowering.gradientOf(placement.nodes() - 1), placement.nodes());
        return new Pass(
                ops, outputs.columnRange(0, 0), lowering.at(lowering.gradientOf(Graph.EMBEDDINGS), AFTER), outputs);
    }

    private record Allocated(Map<Integer, Matrix> buffers, Buffer zeroRow, Buffer weights, Buffer weightGradient)
            implements Storage {
        @Override
        public Matrix buffer(int id, int width, int time) {
            return requireNonNull(buffers.get(id));
        }

        @Override
        public Buffer zeros(int width) {
            return zeroRow;
        }
    }
}
