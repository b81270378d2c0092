package dev.sparrow.data.internal.input;

import dev.sparrow.device.internal.cpu.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads a log on several threads. Results and faults come back in the order of the rows, whatever the threads. */
public final class ParallelScan {
    private static final int CELLS_PER_TASK = 1 << 16;
    private static final int TASKS_PER_THREAD = 4;

    /** The blocks from {@code first} up to {@code end}, which all belong to one of the log's paths. */
    public record Blocks(int path, long first, long end) {}

    private ParallelScan() {}

    /** Each thread gets a scanner of its own. The calling thread takes the results. */
    public static <R> void run(
            Dataset dataset, String pass, int threads, Supplier<Function<Blocks, R>> newScanner, Consumer<R> onResult) {
        int blocksPerTask = Math.max(
                1,
                CELLS_PER_TASK / Dataset.BLOCK_ROWS / dataset.header().columns().size());
        ThreadLocal<Function<Blocks, R>> scanners = ThreadLocal.withInitial(newScanner);
        Deque<Future<R>> pending = new ArrayDeque<>();
        // More threads than cores would only hold more blocks in memory.
        int used = Math.min(threads, Runtime.getRuntime().availableProcessors());
        // A task fails through its future. An idle thread fails only on a full heap, which a task will report.
        ExecutorService pool = Executors.newFixedThreadPool(
                used,
                Thread.ofPlatform()
                        .name("sparrow-scan-", 0)
                        .daemon()
                        .uncaughtExceptionHandler((_, _) -> {})
                        .factory());
        try {
            long first = 0;
            int path = 0;
            for (long blocks : dataset.blocksByPath()) {
                for (long end = first + blocks; first < end; first = Math.min(end, first + blocksPerTask)) {
                    var task = new Blocks(path, first, Math.min(end, first + blocksPerTask));
                    pending.add(pool.submit(() -> scanners.get().apply(task)));
                    if (pending.size() > used * TASKS_PER_THREAD) {
                        onResult.accept(Threads.await(pending.remove()));
                        dataset.report(pass, first, dataset.blocks());
                    }
                }
                path++;
            }
            while (!pending.isEmpty()) {
                onResult.accept(Threads.await(pending.remove()));
            }
        } finally {
            pending.forEach(task -> task.cancel(false));
            pool.close();
        }
    }
}
