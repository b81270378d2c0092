package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a network whose weights never change, on the caller's thread. Each weight matrix is packed once, for all threads. */
public final class FrozenKernels implements AutoCloseable {
    private final Arena arena = Arena.ofShared();
    private final Map<Matrix, Panels> packed = new ConcurrentHashMap<>();
    private final Map<Matrix, LaneLayer> layers = new ConcurrentHashMap<>();

    /** See {@link LaneProgram} for the operations, whose buffers take so many bytes. Empty if one has no such kernel. */
    public Optional<LaneProgram> prepareLanes(List<Op> ops, long bytes) {
        return LaneProgram.canRun(ops) ? Optional.of(new LaneProgram(ops, bytes, this::layerOf)) : Optional.empty();
    }

    /** The operations, ready to run again and again. The result is for one thread at a time, like its scratch. */
    public Runnable prepare(List<Op> ops, Scratch scratch) {
        Task[] tasks = ops.stream().flatMap(op -> tasksOf(op, scratch).stream()).toArray(Task[]::new);
        return () -> {
            for (Task task : tasks) {
                task.run(scratch);
            }
        };
    }

    /** It lasts until these kernels are closed. */
    public Scratch newScratch() {
        return new Scratch(arena);
    }

    @Override
    public void close() {
        arena.close();
    }

    private LaneLayer layerOf(Op.MatMul op) {
        Optional<Buffer> bias =
                op.epilogue() instanceof Op.Epilogue.Bias added ? Optional.of(added.bias()) : Optional.empty();
        return layers.computeIfAbsent(op.b(), weights -> new LaneLayer(weights.transpose(), bias));
    }

    private List<Task> tasksOf(Op operation, Scratch scratch) {
        return switch (operation) {
            case Op.MatMul op ->
                List.of(new MatMulKernel(op, packed.computeIfAbsent(op.b(), weights -> pack(weights, scratch)), 1)
                        .multiply());
            case Op.Interact op -> List.of(new TiledInteraction(op).forward());
            default -> new Kernels(1, arena).tasksOf(operation);
        };
    }

    private Panels pack(Matrix weights, Scratch scratch) {
        var panels = new Panels(weights, newScratch());
        panels.pack().run(scratch);
        return panels;
    }
}
