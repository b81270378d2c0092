package dev.sparrow.gpu.internal;

import dev.sparrow.config.internal.MatMulPrecision;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.kernel.Faults;
import dev.sparrow.gpu.internal.kernel.KernelModule;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Times the combine on a GPU, to find how many items a thread should copy at a time. The choice changes no result. Thread-safe. */
final class CombineTuner {
    private static final List<Integer> RUNS = List.of(4, 8, 16, 32);
    private static final int BAGS_PER_LIST = 512;
    private static final int IDS_PER_BAG = 16;
    private static final int LISTS_PER_MULTIPROCESSOR = 2;
    private static final int REPEATS = 3;

    /** By ordinal, so that a process times each GPU once. */
    private static final Map<Integer, Integer> FASTEST = new ConcurrentHashMap<>();

    private CombineTuner() {}

    /** The context is current. It leaves the module with that run. */
    static void tune(Context context, KernelModule module) {
        module.setCombineRun(FASTEST.computeIfAbsent(context.gpu().ordinal(), _ -> measure(context, module)));
    }

    private static int measure(Context context, KernelModule module) {
        try (var memory = new CudaMemory(context, Long.MAX_VALUE);
                var queue = new GpuQueue(
                        context,
                        Device.Priority.PREFETCH,
                        module,
                        memory,
                        new Faults(memory::onDevice, memory::pinned),
                        MatMulPrecision.FLOAT32)) {
            Op combine = prepare(memory, queue, context.gpu().multiprocessors() * LISTS_PER_MULTIPROCESSOR);
            int fastest = 0;
            long least = Long.MAX_VALUE;
            for (int repeat = 0; repeat < REPEATS; repeat++) {
                for (int run : RUNS) {
                    module.setCombineRun(run);
                    long start = System.nanoTime();
                    queue.enqueue(combine);
                    queue.drain();
                    long nanos = System.nanoTime() - start;
                    if (nanos < least) {
                        least = nanos;
                        fastest = run;
                    }
                }
            }
            return fastest;
        }
    }

    /** The lists are on the device, as they are in a step. */
    private static Op prepare(CudaMemory memory, GpuQueue queue, int count) {
        int bags = count * BAGS_PER_LIST;
        long ids = (long) bags * IDS_PER_BAG;
        var lists = new InputLists(memory.pinned(InputLists.maxBytes(count, bags, ids)));
        InputLists.Builder builder = lists.build(count);
        var form = new InputLists.Form(
                BAGS_PER_LIST, BAGS_PER_LIST * IDS_PER_BAG, Long.BYTES, InputLists.Bounds.LENGTHS, false);
        for (int list = 0; list < count; list++) {
            long lengths = builder.add(form).bounds().address();
            for (int bag = 0; bag < BAGS_PER_LIST; bag++) {
                Memory.setInt(lengths, bag, IDS_PER_BAG);
            }
        }
        var onDevice = new InputLists(memory.onDevice(lists.usedBytes()));
        queue.enqueue(new Op.CopyLists(lists, onDevice));
        queue.drain();
        return new Op.Combine(onDevice, bags, JaggedBatch.allocate(memory::onDevice, bags, ids));
    }
}
