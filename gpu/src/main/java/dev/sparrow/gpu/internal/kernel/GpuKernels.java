package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.PackedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/**
 * Turns the operations of one CUDA stream into commands, and holds those back until {@link #flush}, so that they can be replayed
 * together. For one thread, with the context current.
 */
public final class GpuKernels {
    /** Every block of the combine reads the whole directory, so it gets few. */
    private static final int COMBINE_BLOCKS_PER_MULTIPROCESSOR = 2;

    private final KernelModule module;
    private final CommandQueue queue;
    private final Faults faults;
    private final Predicate<Buffer> reachable;
    private final Buffer resolveScratch;
    private final Variables variables;
    private final List<Command> held = new ArrayList<>();
    private final KnownCommands known = new KnownCommands(held);
    private final Launch launch;
    private final Launch launchAtOnce;
    private final SparseLaunches sparse;
    private final CacheLaunches caches;
    private final DenseLaunches dense;
    private final LayerLaunches layers;

    /**
     * @param onDevice gives zeroed memory
     * @param reachable says whether a buffer is the GPU's own or pinned
     */
    public GpuKernels(
            KernelModule module,
            CommandQueue queue,
            Faults faults,
            LongFunction<Buffer> onDevice,
            Predicate<Buffer> reachable) {
        this.module = module;
        this.queue = queue;
        this.faults = faults;
        this.reachable = reachable;
        resolveScratch = onDevice.apply(ResolveLaunches.BYTES);
        variables = new Variables(onDevice.apply(Variables.BYTES));
        launch = new Launch(module, held::add);
        launchAtOnce = new Launch(module, queue::run);
        sparse = new SparseLaunches(launch, variables, known);
        caches = new CacheLaunches(launch, variables, held::add);
        dense = new DenseLaunches(launch, variables, held::add);
        layers = new LayerLaunches(launch, variables);
    }

    public void enqueue(Op operation) {
        if (variables.isFull()) {
            flush();
        }
        switch (operation) {
            case Op.Host _, Op.Wait _, Op.Signal _, Op.Await _ ->
                throw new IllegalArgumentException("Only a stream can run host code, signal or wait");
            case Op.Copy op -> copy(op, reachable.test(op.from()) && reachable.test(op.to()));
            case Op.CopyLists op -> copy(op.usedPart(), false);
            case Op.CopyEntries op -> sparse.copy(op);
            case Op.Clear op -> clear(op.buffer());
            case Op.Combine op -> combine(op);
            case Op.Resolve op -> known.add(op, () -> new ResolveLaunches(launch, faults, resolveScratch, op).run());
            case Op.MarkRows op -> known.add(op, () -> sparse.mark(op));
            case Op.TakeChanges op -> sparse.takeChanges(op);
            case Op.LockRows op -> caches.lock(op);
            case Op.Unlock op -> caches.unlock(op);
            case Op.Redirect op -> caches.redirect(op);
            case Op.MarkDirty op -> caches.markDirty(op);
            case Op.ListDirty op -> caches.listDirty(op);
            case Op.ListOwed op -> caches.listOwed(op);
            case Op.DropRows op -> caches.drop(op);
            case Op.ListMissing op -> caches.listMissing(op);
            case Op.AdmitRows op -> sparse.admit(op);
            case Op.InitRows op -> known.add(op, () -> sparse.init(op));
            case Op.MoveRows op -> known.add(op, () -> sparse.move(op));
            case Op.Lookup op -> known.add(op, () -> sparse.lookup(op));
            case Op.SumUses op -> known.add(op, () -> sparse.sumUses(op));
            case Op.Update op -> sparse.update(op);
            case Op.MoveColumns op -> dense.moveColumns(op);
            case Op.Sum op -> dense.sum(op);
            case Op.MatMul op -> dense.multiply(op);
            case Op.MultiplyCells op -> layers.multiply(op);
            case Op.ScaleCells op -> layers.scale(op);
            case Op.Dropout op -> layers.dropout(op);
            case Op.Activate op -> layers.activate(op);
            case Op.ActivateBackward op -> layers.activateBackward(op);
            case Op.Normalize op -> layers.normalize(op);
            case Op.NormalizeBackward op -> layers.normalizeBackward(op);
            case Op.Softmax op -> layers.softmax(op);
            case Op.SoftmaxBackward op -> layers.softmaxBackward(op);
            case Op.SampledSoftmax op -> layers.sampledSoftmax(op);
            case Op.Dots op -> layers.dots(op);
            case Op.WeightedSum op -> layers.weightedSum(op);
            case Op.OuterProduct op -> layers.outerProduct(op);
            case Op.ClipNorm op -> dense.clip(op);
            case Op.SumColumns op -> dense.sumColumns(op);
            case Op.Interact op -> dense.interact(op);
            case Op.InteractBackward op -> dense.interactBackward(op);
            case Op.Loss op -> dense.loss(op);
            case Op.DenseUpdate op -> dense.update(op);
            case Op.Dequantize op -> packing(Kernel.DEQUANTIZE, op.floats(), op.packed(), op.rows());
            case Op.Quantize op -> packing(Kernel.QUANTIZE, op.floats(), op.packed(), op.rows());
        }
    }

    /** Hands the driver all that was enqueued. */
    public void flush() {
        variables.take(launchAtOnce);
        queue.run(List.copyOf(held));
        held.clear();
    }

    /** A graph can hold no copy of pageable memory. Nor is it given one to another device, or one whose size changes. */
    private void copy(Op.Copy op, boolean replayable) {
        if (op.from().bytes() == 0) {
            return;
        }
        var copy = new Command.Copy(op.from(), op.to());
        if (replayable) {
            held.add(copy);
        } else {
            flush();
            queue.run(copy);
        }
    }

    private void clear(Buffer buffer) {
        if (buffer.bytes() > 0) {
            held.add(new Command.Clear(buffer));
        }
    }

    private void combine(Op.Combine op) {
        JaggedBatch result = op.result();
        launch.address(op.lists().buffer())
                .word(op.lists().buffer().bytes())
                .address(result.ids())
                .address(result.offsets())
                .address(result.weights())
                .address(result.weighted());
        faults.addTo(launch)
                .word(op.room())
                .integer(op.bags())
                .integer(module.combineRun())
                .run(Kernel.COMBINE, (long) module.multiprocessors() * COMBINE_BLOCKS_PER_MULTIPROCESSOR);
    }

    private void packing(Kernel kernel, PackedRows floats, PackedRows packed, int rows) {
        launch.word(floats.address())
                .word(floats.stride())
                .word(packed.address())
                .word(packed.stride());
        faults.addTo(launch)
                .integer(rows)
                .integer(packed.dim())
                .integer(packed.bits())
                .run(kernel, Launch.blocksForRows(rows, packed.dim()));
    }
}
