package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import java.lang.foreign.Arena;
import java.util.List;

/** Turns the operations of one stream into tasks, one operation at a time. */
public final class Kernels {
    private final Scratch shared;
    private final int threads;

    /** The thread count only guides how finely work is cut. It changes no result. */
    public Kernels(int threads, Arena arena) {
        shared = new Scratch(arena);
        this.threads = threads;
    }

    public static int vectorBits() {
        return Lanes.SPECIES.vectorBitSize();
    }

    /** For operations that are due together. */
    public TileChain newChain() {
        return new TileChain(this, threads, shared);
    }

    /** The tasks to run one after another. Call it only when the operation is due, since it reads the inputs. */
    public List<Task> tasksOf(Op operation) {
        return switch (operation) {
            case Op.Copy op ->
                once(() -> Memory.copy(
                        op.from().address(), op.to().address(), op.from().bytes()));
            case Op.Clear op ->
                once(() -> Memory.clear(op.buffer().address(), op.buffer().bytes()));
            case Op.Wait op -> throw new IllegalArgumentException("Only a stream can wait for " + op.name());
            case Op.Await _ -> throw new IllegalArgumentException("Only a stream can wait for another");
            case Op.Signal op ->
                once(() -> {
                    var passed = new HostEvent();
                    passed.complete(null);
                    op.point().complete(passed);
                });
            case Op.Host op ->
                List.of(new Task(op.parts(), (part, _) -> op.part().accept(part)));
            case Op.CopyLists op -> tasksOf(op.usedPart());
            case Op.CopyEntries op -> once(() -> RowKernels.copyEntries(op));
            case Op.Resolve op -> new ResolveKernel(op).tasks();
            case Op.MarkRows op -> List.of(TableBits.mark(op));
            case Op.TakeChanges op -> once(() -> TableBits.takeChanges(op));
            case Op.LockRows op -> List.of(LockKernel.task(op));
            case Op.Unlock op -> once(() -> CacheKernels.unlock(op));
            case Op.Redirect op -> List.of(CacheKernels.redirect(op));
            case Op.MarkDirty op -> List.of(CacheKernels.markDirty(op));
            case Op.ListDirty op -> List.of(CacheKernels.listDirty(op));
            case Op.ListOwed op -> once(() -> CacheKernels.listOwed(op));
            case Op.DropRows op -> once(() -> CacheKernels.drop(op));
            case Op.ListMissing op -> List.of(CacheKernels.listMissing(op));
            case Op.Combine op -> List.of(new CombineKernel(op).task());
            case Op.AdmitRows op -> List.of(AdmitKernel.task(op));
            case Op.InitRows op -> List.of(RowKernels.init(op));
            case Op.MoveRows op -> List.of(RowKernels.move(op));
            case Op.Lookup op -> List.of(new LookupKernel(op).task());
            case Op.SumUses op -> List.of(new UpdateKernel(op.layout(), op.batch(), op.sums()).sumReplicas());
            case Op.Update op ->
                List.of(new UpdateKernel(op.layout(), op.batch(), op.sums()).update(op.seed(), op.rates()));
            case Op.MoveColumns op -> List.of(ColumnKernels.move(op));
            case Op.Sum op -> List.of(ColumnKernels.sum(op));
            case Op.MatMul op -> {
                var panels = new Panels(op.b(), shared);
                yield List.of(panels.pack(), new MatMulKernel(op, panels, threads).multiply());
            }
            case Op.MultiplyCells op -> List.of(CellKernels.multiply(op));
            case Op.ScaleCells op -> List.of(CellKernels.scale(op));
            case Op.Dropout op -> List.of(CellKernels.dropout(op));
            case Op.Activate op -> List.of(ActivationKernels.forward(op));
            case Op.ActivateBackward op -> List.of(ActivationKernels.backward(op));
            case Op.Normalize op -> List.of(new NormalizeKernel(op.input()).forward(op.result()));
            case Op.NormalizeBackward op ->
                List.of(new NormalizeKernel(op.input()).backward(op.resultGradient(), op.inputGradient()));
            case Op.Softmax op -> List.of(SoftmaxKernels.softmax(op));
            case Op.SoftmaxBackward op -> List.of(SoftmaxKernels.softmaxBackward(op));
            case Op.SampledSoftmax op -> List.of(new SampledSoftmaxKernel(op).task());
            case Op.Dots op -> List.of(VectorKernels.dots(op));
            case Op.WeightedSum op -> List.of(VectorKernels.weightedSum(op));
            case Op.OuterProduct op -> List.of(VectorKernels.outerProduct(op));
            case Op.ClipNorm op -> once(() -> DenseKernels.clip(op));
            case Op.SumColumns op -> List.of(DenseKernels.sumColumns(op));
            case Op.Interact op -> List.of(new InteractionKernel(op).forward());
            case Op.InteractBackward op ->
                List.of(new InteractionKernel(op.forward())
                        .backward(op.throughRelu(), op.resultGradient(), op.vectorGradient()));
            case Op.Quantize op -> List.of(Quantizer.task(op));
            case Op.Dequantize op -> List.of(Dequantizer.task(op));
            case Op.Loss op -> new LossKernel(op, shared).tasks();
            case Op.DenseUpdate op -> List.of(DenseKernels.update(op));
        };
    }

    private static List<Task> once(Runnable work) {
        return List.of(new Task(1, (_, _) -> work.run()));
    }
}
