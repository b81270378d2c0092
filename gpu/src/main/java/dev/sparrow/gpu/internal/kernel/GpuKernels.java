package dev.sparrow.gpu.internal.kernel;

import static dev.sparrow.gpu.internal.driver.Driver.check;
import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.gpu.internal.driver.Cublas;
import dev.sparrow.gpu.internal.driver.Pointers;
import java.util.function.LongFunction;
import jcuda.driver.CUstream;

/** Enqueues operations on one CUDA stream. For one thread, with the context current. It allocates no CUDA memory. */
public final class GpuKernels {
    /** Every block of the combine reads the whole directory, so it gets few. */
    private static final int COMBINE_BLOCKS_PER_MULTIPROCESSOR = 2;

    private final KernelModule module;
    private final CUstream stream;
    private final Buffer fault;
    private final Launch launch;
    private final SparseLaunches sparse;
    private final DenseLaunches dense;
    private final LayerLaunches layers;

    /** {@code fault} is a zeroed long in pinned memory. */
    public GpuKernels(KernelModule module, CUstream stream, Cublas cublas, Buffer fault) {
        this.module = module;
        this.stream = stream;
        this.fault = fault;
        launch = new Launch(module, stream);
        sparse = new SparseLaunches(launch);
        dense = new DenseLaunches(launch, cublas);
        layers = new LayerLaunches(launch);
    }

    /** Only an operation that may refuse its input is waited for, since nothing may run after a refusal. */
    public void enqueue(Op operation) {
        switch (operation) {
            case Op.Host _, Op.Wait _ -> throw new IllegalArgumentException("Only a stream can run host code");
            case Op.Copy op -> copy(op.from(), op.to());
            case Op.Clear op -> clear(op.buffer());
            case Op.Combine op -> combine(op);
            case Op.AdmitRows op -> sparse.admit(op);
            case Op.InitRows op -> sparse.init(op);
            case Op.MoveRows op -> sparse.move(op);
            case Op.Lookup op -> sparse.lookup(op);
            case Op.SumUses op -> sparse.sumUses(op);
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
            case Op.Quantize op -> {
                packing(Kernel.QUANTIZE, op.floats(), op.packed(), op.rows());
                requireNoFault(Faults::ofQuantize);
            }
        }
    }

    private void copy(Buffer from, Buffer to) {
        if (from.bytes() > 0) {
            check(
                    cuMemcpyAsync(
                            Pointers.onDevice(to.address()), Pointers.onDevice(from.address()), from.bytes(), stream),
                    "copy");
        }
    }

    private void clear(Buffer buffer) {
        if (buffer.bytes() > 0) {
            check(
                    cuMemsetD8Async(Pointers.onDevice(buffer.address()), (byte) 0, buffer.bytes(), stream),
                    "clear memory");
        }
    }

    private void combine(Op.Combine op) {
        JaggedBatch result = op.result();
        launch.address(op.lists().buffer())
                .word(op.lists().buffer().bytes())
                .address(result.ids())
                .address(result.offsets())
                .address(result.weights())
                .address(result.weighted())
                .address(fault)
                .word(op.room())
                .integer(op.bags())
                .integer(module.combineRun())
                .run(Kernel.COMBINE, (long) module.multiprocessors() * COMBINE_BLOCKS_PER_MULTIPROCESSOR);
        requireNoFault(word -> Faults.ofCombine(word, op));
    }

    private void packing(Kernel kernel, PackedRows floats, PackedRows packed, int rows) {
        launch.word(floats.address())
                .word(floats.stride())
                .word(packed.address())
                .word(packed.stride())
                .address(fault)
                .integer(rows)
                .integer(packed.dim())
                .integer(packed.bits())
                .run(kernel, Launch.blocksForRows(rows, packed.dim()));
    }

    private void requireNoFault(LongFunction<RuntimeException> meaning) {
        check(cuStreamSynchronize(stream), "finish a stream's work");
        long word = Memory.longAt(fault.address(), 0);
        if (word != 0) {
            throw meaning.apply(word);
        }
    }
}
