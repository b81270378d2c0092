package dev.sparrow.device.internal.cpu;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import java.lang.foreign.Arena;
import java.util.concurrent.Executor;

/** Some threads, and a budget of host memory. */
public final class CpuDevice implements Device {
    private final HostAllocator memory;
    private final Arena scratch = Arena.ofShared();
    private final Workers workers;

    public CpuDevice(int threads, long memoryBudget) {
        memory = new HostAllocator(memoryBudget);
        workers = new Workers(threads, scratch);
    }

    @Override
    public Buffer allocate(long bytes) {
        return memory.allocate(bytes);
    }

    @Override
    public Buffer allocateHost(long bytes) {
        return memory.allocate(bytes);
    }

    @Override
    public Stream newStream(Priority priority) {
        return workers.newStream(priority);
    }

    @Override
    public Executor hostExecutor() {
        return workers;
    }

    @Override
    public long allocatedBytes() {
        return memory.allocated();
    }

    /** For how long the busier of its streams has had work that only one thread could do. More cores do not shorten that. */
    public long serialNanos() {
        return workers.serialNanos();
    }

    @Override
    public void stop() {
        workers.close();
    }

    @Override
    public void close() {
        stop();
        memory.close();
        if (scratch.scope().isAlive()) {
            scratch.close();
        }
    }
}
