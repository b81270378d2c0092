package dev.sparrow.gpu.internal;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.MatMulPrecision;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.cpu.CpuDevice;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.driver.Gpu;
import dev.sparrow.gpu.internal.kernel.Faults;
import dev.sparrow.gpu.internal.kernel.KernelModule;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A GPU, with some threads for the work that its streams do on the host. */
final class CudaDevice implements Device {
    private final Context context;
    private final KernelModule kernels;
    private final CudaMemory memory;
    private final MatMulPrecision precision;
    private final CpuDevice host;
    private final List<CudaStream> streams = new ArrayList<>();
    private @Nullable Faults faults;
    private boolean closed;

    private CudaDevice(Context context, DeviceSettings settings, int threads) {
        this.context = context;
        kernels = context.call(() -> load(context));
        memory = new CudaMemory(context, settings.memory());
        precision = settings.matMulPrecision();
        host = new CpuDevice(threads, 0);
    }

    private static KernelModule load(Context context) {
        var module = new KernelModule(context);
        try {
            CombineTuner.tune(context, module);
            return module;
        } catch (RuntimeException | Error e) {
            module.close();
            throw e;
        }
    }

    static CudaDevice open(Gpu gpu, DeviceSettings settings, int threads) {
        var context = new Context(gpu);
        try {
            return new CudaDevice(context, settings, threads);
        } catch (RuntimeException | Error e) {
            context.close();
            throw e;
        }
    }

    /** Replaces what was measured, for a test. */
    void setCombineRun(int items) {
        kernels.setCombineRun(items);
    }

    @Override
    public Buffer allocate(long bytes) {
        return memory.onDevice(bytes);
    }

    @Override
    public Buffer allocateHost(long bytes) {
        return memory.pinned(bytes);
    }

    @Override
    public boolean sharesHostMemory() {
        return false;
    }

    @Override
    public synchronized Stream newStream(Priority priority) {
        if (faults == null) {
            faults = new Faults(memory::unplannedOnDevice, memory::unplannedPinned);
        }
        Faults shared = faults;
        var queue = context.call(() -> new GpuQueue(context, priority, kernels, memory, shared, precision));
        streams.add(new CudaStream(context, queue, host.newStream(priority), priority));
        return streams.getLast();
    }

    @Override
    public Executor hostExecutor() {
        return host.hostExecutor();
    }

    @Override
    public long allocatedBytes() {
        return memory.allocated();
    }

    /** All streams are told before any is waited for, since one may wait for another. */
    @Override
    public synchronized void stop() {
        streams.forEach(CudaStream::beginStop);
        streams.forEach(CudaStream::awaitStop);
        host.stop();
    }

    /** After a kernel's fault, every call fails. So no result is checked here, and the context's release frees the rest. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        stop();
        try (context;
                host) {
            context.run(() -> {
                streams.forEach(CudaStream::free);
                kernels.close();
                memory.close();
            });
        }
    }
}
