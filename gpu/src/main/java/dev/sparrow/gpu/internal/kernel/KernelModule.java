package dev.sparrow.gpu.internal.kernel;

import static java.util.Objects.requireNonNull;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;

import dev.sparrow.gpu.internal.driver.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUjit_option;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;

/** The kernels, loaded on one GPU, and how they are sized for it. It is made and closed with the context current. */
public final class KernelModule implements AutoCloseable {
    /** More than are resident at once, so that blocks that end early are replaced. */
    private static final int BLOCKS_PER_MULTIPROCESSOR = 16;

    private static final int LOG_BYTES = 8192;

    private final CUmodule module = new CUmodule();
    private final Map<Kernel, CUfunction> functions = new EnumMap<>(Kernel.class);
    private final int multiprocessors;
    private volatile int combineRun = 1;

    public KernelModule(Context context) {
        multiprocessors = context.gpu().multiprocessors();
        int loaded = cuModuleLoadData(module, ptx());
        if (loaded != CUresult.CUDA_SUCCESS && loaded != CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            throw new IllegalStateException(
                    "CUDA could not load the kernels: " + CUresult.stringFor(loaded) + ". " + compilerLog());
        }
        context.checkTaken(loaded, "the kernels");
        for (Kernel kernel : Kernel.values()) {
            var function = new CUfunction();
            context.checkTaken(cuModuleGetFunction(function, module, kernel.symbol), "the kernel " + kernel.symbol);
            functions.put(kernel, function);
        }
    }

    CUfunction function(Kernel kernel) {
        return requireNonNull(functions.get(kernel));
    }

    int multiprocessors() {
        return multiprocessors;
    }

    int mostBlocks() {
        return multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
    }

    /** How many items a thread of the combine copies at a time. */
    int combineRun() {
        return combineRun;
    }

    public void setCombineRun(int items) {
        combineRun = items;
    }

    @Override
    public void close() {
        cuModuleUnload(module);
    }

    /** What the driver's compiler says when it is tried once more. */
    private String compilerLog() {
        var options = new JITOptions();
        options.putInt(CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
        options.putBytes(CUjit_option.CU_JIT_ERROR_LOG_BUFFER, new byte[LOG_BYTES]);
        JCudaDriver.cuModuleLoadDataJIT(module, Pointer.to(ptx()), options);
        return options.getString(CUjit_option.CU_JIT_ERROR_LOG_BUFFER);
    }

    /** The driver reads up to a zero byte. */
    private static byte[] ptx() {
        try (InputStream text = requireNonNull(KernelModule.class.getResourceAsStream("kernels.ptx"))) {
            byte[] bytes = text.readAllBytes();
            return Arrays.copyOf(bytes, bytes.length + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
