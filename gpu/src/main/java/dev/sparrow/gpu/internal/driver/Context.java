package dev.sparrow.gpu.internal.driver;

import static dev.sparrow.gpu.internal.driver.Driver.check;
import static jcuda.driver.JCudaDriver.cuCtxPopCurrent;
import static jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.util.function.Supplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** A hold on a GPU's primary context, which cuBLAS uses too. Thread-safe. */
public final class Context implements AutoCloseable {
    private final Gpu gpu;
    private final CUcontext handle = new CUcontext();

    public Context(Gpu gpu) {
        this.gpu = gpu;
        int result = cuDevicePrimaryCtxRetain(handle, gpu.handle());
        if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            throw Driver.outOfMemory(gpu.ordinal(), "to be opened");
        }
        if (result != CUresult.CUDA_SUCCESS) {
            throw new BadInputException("GPU " + gpu.ordinal() + " cannot be opened: " + CUresult.stringFor(result)
                    + ". Check with nvidia-smi whether another program holds it.");
        }
    }

    public Gpu gpu() {
        return gpu;
    }

    /** Makes the context current for the call, and leaves the thread as it was: it may be a host program's. */
    public <T> T call(Supplier<T> work) {
        check(cuCtxPushCurrent(handle), "enter a context");
        try {
            return work.get();
        } finally {
            cuCtxPopCurrent(new CUcontext());
        }
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return handle;
        });
    }

    /** It lasts until either GPU is closed. One that is out of reach, or one peer too many, is left as it is. */
    public void enablePeer(Gpu other) {
        int[] reaches = new int[1];
        check(JCudaDriver.cuDeviceCanAccessPeer(reaches, gpu.handle(), other.handle()), "tell a GPU's peers");
        if (reaches[0] != 0) {
            try (var peer = new Context(other)) {
                int result = call(() -> JCudaDriver.cuCtxEnablePeerAccess(peer.handle, 0));
                if (result != CUresult.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED
                        && result != CUresult.CUDA_ERROR_TOO_MANY_PEERS) {
                    check(result, "connect two GPUs");
                }
            }
        }
    }

    /** Checks a call that takes some of the GPU's memory. The context is current. */
    public void checkTaken(int result, String what) {
        if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            throw outOfMemory(what);
        }
        check(result, "provide " + what);
    }

    BadInputException outOfMemory(String what) {
        long[] free = new long[1];
        long[] total = new long[1];
        check(cuMemGetInfo(free, total), "tell the free memory");
        return Driver.outOfMemory(
                gpu.ordinal(),
                "for " + what + ": " + Wording.bytes((double) free[0]) + " of " + Wording.bytes((double) total[0]));
    }

    @Override
    public void close() {
        cuDevicePrimaryCtxRelease(gpu.handle());
    }
}
