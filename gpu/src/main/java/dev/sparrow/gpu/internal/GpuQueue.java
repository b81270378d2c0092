package dev.sparrow.gpu.internal;

import static dev.sparrow.gpu.internal.driver.Driver.check;
import static jcuda.driver.JCudaDriver.cuCtxGetStreamPriorityRange;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuStreamCreateWithPriority;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;

import dev.sparrow.config.internal.MatMulPrecision;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.driver.Cublas;
import dev.sparrow.gpu.internal.kernel.CommandQueue;
import dev.sparrow.gpu.internal.kernel.Faults;
import dev.sparrow.gpu.internal.kernel.GpuKernels;
import dev.sparrow.gpu.internal.kernel.KernelModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** One stream of the driver, and the fixed stock of events that are recorded on it. Every call needs the context current. */
final class GpuQueue implements AutoCloseable {
    /** Several times what the steps under way record. With none left, the stream waits for the GPU to catch up. */
    private static final int EVENTS = 64;

    private final CUstream stream = new CUstream();
    private final CUstream captureStream = new CUstream();
    private final Cublas cublas;
    private final CommandQueue commands;
    private final Faults faults;
    private final GpuKernels kernels;
    private final List<CUevent> events = new ArrayList<>();
    private final Queue<CUevent> unused = new ConcurrentLinkedQueue<>();
    private final Semaphore available = new Semaphore(EVENTS);

    /** Whether anything was enqueued since the last {@link #drain}. */
    private boolean busy;

    GpuQueue(
            Context context,
            Device.Priority priority,
            KernelModule module,
            CudaMemory memory,
            Faults faults,
            MatMulPrecision precision) {
        this.faults = faults;
        cublas = new Cublas(context, precision, memory::unplannedOnDevice);
        commands = new CommandQueue(context, module, stream, captureStream, cublas);
        kernels = new GpuKernels(module, commands, faults, memory::unplannedOnDevice, memory::holds);
        int[] least = new int[1];
        int[] greatest = new int[1];
        check(cuCtxGetStreamPriorityRange(least, greatest), "tell the priorities of streams");
        for (CUstream each : List.of(stream, captureStream)) {
            context.checkTaken(
                    cuStreamCreateWithPriority(
                            each,
                            CUstream_flags.CU_STREAM_NON_BLOCKING,
                            priority == Device.Priority.COMPUTE ? greatest[0] : least[0]),
                    "a stream");
        }
        while (events.size() < EVENTS) {
            var event = new CUevent();
            // Without the flag, a thread that waits for the event would spin.
            context.checkTaken(cuEventCreate(event, CUevent_flags.CU_EVENT_BLOCKING_SYNC), "an event");
            events.add(event);
        }
        unused.addAll(events);
    }

    void enqueue(Op op) {
        busy = true;
        kernels.enqueue(op);
    }

    /** The event is the caller's until it is given to {@link #recycle}. */
    CUevent record() {
        kernels.flush();
        available.acquireUninterruptibly();
        CUevent event = unused.remove();
        check(cuEventRecord(event, stream), "record an event");
        return event;
    }

    /** Unlike the others, this is for any thread. */
    void recycle(CUevent event) {
        unused.add(event);
        available.release();
    }

    /** Later work waits for the event as it stands now. Recording it again changes nothing for that work. */
    void holdBackUntil(CUevent event) {
        kernels.flush();
        busy = true;
        check(cuStreamWaitEvent(stream, event, 0), "wait for an event");
    }

    void flush() {
        kernels.flush();
    }

    /** Waits for this stream alone, and throws what any kernel of the device has refused. */
    void drain() {
        kernels.flush();
        if (busy) {
            busy = false;
            check(cuStreamSynchronize(stream), "finish a stream's work");
        }
        faults.reported().ifPresent(fault -> {
            throw fault;
        });
    }

    /** For any thread. */
    Optional<RuntimeException> fault() {
        return faults.reported();
    }

    /** Waits for what is under way, whatever comes of it. */
    void settle() {
        cuStreamSynchronize(stream);
    }

    @Override
    public void close() {
        events.forEach(JCudaDriver::cuEventDestroy);
        commands.close();
        cublas.close();
        cuStreamDestroy(captureStream);
        cuStreamDestroy(stream);
    }
}
