package dev.sparrow.gpu.internal;

import static dev.sparrow.gpu.internal.driver.Driver.check;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemHostUnregister;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.driver.Pointers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** The zeroed memory of a device. Pinned memory counts against the same budget as the GPU's own, as in the plan. Thread-safe. */
final class CudaMemory implements AutoCloseable {
    /** The default stream, with which Sparrow's streams do not synchronise. */
    private static final CUstream SETUP = new CUstream();

    private final Context context;
    private final long budget;
    private final List<CUdeviceptr> blocks = new ArrayList<>();
    private final List<Buffer> pinnedPages = new ArrayList<>();

    /** Pages are pinned after the fact because JCuda's own pinned allocation ends at 2 GB. */
    private final HostAllocator host = new HostAllocator(Long.MAX_VALUE, this::pin);

    /** The end of each block and each run of pinned pages, by its start. */
    private final NavigableMap<Long, Long> ranges = new ConcurrentSkipListMap<>();

    private long allocated;

    CudaMemory(Context context, long budget) {
        this.context = context;
        this.budget = budget;
    }

    synchronized Buffer onDevice(long bytes) {
        HostAllocator.requireRoom(budget, allocated, bytes);
        Buffer buffer = unplannedOnDevice(bytes);
        allocated += bytes;
        return buffer;
    }

    /** For the device's own use. No plan knows of it, so it is outside the budget. */
    synchronized Buffer unplannedOnDevice(long bytes) {
        if (bytes == 0) {
            return new Buffer(0, 0);
        }
        var block = new CUdeviceptr();
        context.run(() -> {
            context.checkTaken(cuMemAlloc(block, bytes), "another " + Wording.bytes((double) bytes));
            blocks.add(block);
            check(cuMemsetD8Async(block, (byte) 0, bytes, SETUP), "clear memory");
            check(cuStreamSynchronize(SETUP), "clear memory");
        });
        long address = Pointers.addressOf(block);
        ranges.put(address, address + bytes);
        return new Buffer(address, bytes);
    }

    synchronized Buffer pinned(long bytes) {
        HostAllocator.requireRoom(budget, allocated, bytes);
        Buffer buffer = host.allocate(bytes);
        allocated += bytes;
        return buffer;
    }

    synchronized Buffer unplannedPinned(long bytes) {
        return host.allocate(bytes);
    }

    /** Whether it lies in memory that this handed out. */
    boolean holds(Buffer buffer) {
        Map.Entry<Long, Long> range = ranges.floorEntry(buffer.address());
        return range != null && buffer.address() + buffer.bytes() <= range.getValue();
    }

    synchronized long allocated() {
        return allocated;
    }

    /** The context is current. */
    @Override
    public synchronized void close() {
        blocks.forEach(JCudaDriver::cuMemFree);
        pinnedPages.forEach(pages -> cuMemHostUnregister(Pointers.onHost(pages.address())));
        host.close();
        allocated = 0;
    }

    private void pin(Buffer pages) {
        int flags = JCudaDriver.CU_MEMHOSTREGISTER_PORTABLE | JCudaDriver.CU_MEMHOSTREGISTER_DEVICEMAP;
        int result = context.call(() -> cuMemHostRegister(Pointers.onHost(pages.address()), pages.bytes(), flags));
        if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            throw new BadInputException("The system refused to pin " + Wording.bytes((double) pages.bytes())
                    + " of host memory for the GPU. Lower train.batch-size, store.memory or the rows of a zch table.");
        }
        check(result, "pin host memory");
        pinnedPages.add(pages);
        ranges.put(pages.address(), pages.address() + pages.bytes());
    }
}
