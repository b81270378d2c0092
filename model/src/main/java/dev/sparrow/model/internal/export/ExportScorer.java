package dev.sparrow.model.internal.export;

import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.device.internal.kernel.LanePanel;
import dev.sparrow.device.internal.kernel.LaneProgram;
import dev.sparrow.device.internal.kernel.Scratch;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.UsualCells;
import dev.sparrow.network.internal.graph.Graph;
import dev.sparrow.network.internal.program.Program;
import java.lang.foreign.Arena;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/**
 * Takes encoded rows through an export, on the caller's thread. Many examples go one to a lane, if the network has kernels for
 * that, and a few through the kernels of training. Both give the same bits. For one thread at a time; many may share the export.
 */
public final class ExportScorer implements AutoCloseable {
    /** So many examples at a time keep their activations in the core's cache. */
    public static final int CHUNK = UsualCells.ROWS;

    /** With fewer examples than this, the idle lanes would cost more than the others save. */
    private static final int FEWEST_IN_LANES = LanePanel.EXAMPLES / 4;

    /** Takes the outputs of each row, in order. The array is reused. */
    @FunctionalInterface
    public interface Receiver {
        void accept(int row, float[] outputs);
    }

    /** The program for lanes, and the lines of its ends. */
    private record InLanes(LaneProgram program, int numbers, int embeddings, int outputs) {}

    private final Arena arena = Arena.ofShared();
    private final FrozenKernels kernels;
    private final Scratch scratch;
    private final Program program;
    private final Program.Pass whole;
    private final Map<Integer, Runnable> passes = new HashMap<>();
    private final Optional<InLanes> lanes;
    private final Pooler pooler;
    private final float[] outputs;

    public ExportScorer(ExportFile export, FrozenKernels kernels) {
        this(export, kernels, true);
    }

    /** Lanes are quicker only once the JIT has compiled them, so a short job just after training does better without. */
    public ExportScorer(ExportFile export, FrozenKernels kernels, boolean usesLanes) {
        this(export, export.model().network(), kernels, usesLanes);
    }

    /** The graph is the model's, or a part of it with the same inputs and the same first weights. */
    public ExportScorer(ExportFile export, Graph graph, FrozenKernels kernels, boolean usesLanes) {
        this.kernels = kernels;
        scratch = kernels.newScratch();
        LongFunction<Buffer> memory = bytes -> Buffer.of(arena.allocate(bytes, 64));
        program = Program.forScoring(graph, CHUNK, export.dense(), memory);
        whole = program.forward(CHUNK);
        lanes = usesLanes ? inLanes(graph, export.dense(), kernels) : Optional.empty();
        pooler = new Pooler(export, CHUNK, memory);
        outputs = new float[whole.outputs().columns()];
    }

    /** Takes these bags from one row, in place of those of the rows that follow. */
    void share(EncodedRows row, BitSet bags) {
        pooler.share(row, bags);
    }

    public void score(EncodedRows rows, Receiver receiver) {
        for (int chunk = 0; chunk < rows.size(); chunk += CHUNK) {
            int size = Math.min(CHUNK, rows.size() - chunk);
            pooler.locate(rows, chunk, size);
            for (int first = 0, count; first < size; first += count) {
                boolean inLanes = lanes.isPresent() && size - first >= FEWEST_IN_LANES;
                count = Math.min(size - first, inLanes ? LanePanel.EXAMPLES : CHUNK);
                rows.copyNumbers(chunk + first, count, whole.numbers().buffer());
                if (inLanes) {
                    scoreInLanes(lanes.orElseThrow(), first, count, receiver, chunk + first);
                } else {
                    scoreInRows(first, count, receiver, chunk + first);
                }
            }
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    private static Optional<InLanes> inLanes(Graph graph, Buffer weights, FrozenKernels kernels) {
        var used = new AtomicLong();
        Program.Pass pass = Program.forScoring(graph, 1, weights, bytes -> new Buffer(used.getAndAdd(bytes), bytes))
                .forward(1);
        return kernels.prepareLanes(pass.ops(), used.get())
                .map(lanes -> new InLanes(
                        lanes,
                        LaneProgram.lineOf(pass.numbers()),
                        LaneProgram.lineOf(pass.embeddings()),
                        LaneProgram.lineOf(pass.outputs())));
    }

    private void scoreInLanes(InLanes network, int first, int count, Receiver receiver, int firstRow) {
        LanePanel panel = network.program().panel();
        Matrix numbers = whole.numbers();
        for (int lane = 0; lane < LanePanel.EXAMPLES; lane++) {
            panel.setLane(lane, network.numbers(), numbers.address(lane, 0), numbers.columns());
        }
        pooler.pool(first, count, panel, network.embeddings());
        network.program().run();
        for (int lane = 0; lane < count; lane++) {
            for (int label = 0; label < outputs.length; label++) {
                outputs[label] = panel.at(network.outputs() + label, lane);
            }
            receiver.accept(firstRow + lane, outputs);
        }
    }

    private void scoreInRows(int first, int count, Receiver receiver, int firstRow) {
        for (int example = 0; example < count; example++) {
            pooler.pool(first + example, whole.embeddings().address(example, 0));
        }
        passes.computeIfAbsent(count, this::prepare).run();
        for (int example = 0; example < count; example++) {
            for (int label = 0; label < outputs.length; label++) {
                outputs[label] = Memory.floatAt(whole.outputs().address(example, label), 0);
            }
            receiver.accept(firstRow + example, outputs);
        }
    }

    private Runnable prepare(int examples) {
        return kernels.prepare(program.forward(examples).ops(), scratch);
    }
}
