package dev.sparrow.embedding.internal.cache;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the work of one stripe on the I/O threads, one piece at a time. A batch that a step waits for goes before any
 * reading ahead. Thread-safe.
 */
final class StripeQueue {

    private record Batch(Consumer<HostCache> work, Consumer<@Nullable Throwable> done) {}

    private final HostCache cache;
    private final Executor io;
    private final Queue<Batch> batches = new ArrayDeque<>();
    private final int[] hintTables;
    private final long[] hints;
    private final int[] takenTables = new int[HostCache.READ_AHEAD];
    private final long[] taken = new long[HostCache.READ_AHEAD];
    private long hintsAdded;
    private long hintsTaken;
    private boolean running;

    /** After a fault, the cache may hold half of something. Every later batch fails too. */
    private @Nullable Throwable failure;

    StripeQueue(HostCache cache, Executor io, int maxHints) {
        this.cache = cache;
        this.io = io;
        hintTables = new int[maxHints];
        hints = new long[maxHints];
    }

    synchronized void submit(Consumer<HostCache> work, Consumer<@Nullable Throwable> done) {
        batches.add(new Batch(work, done));
        start();
    }

    /** Notes a row to read ahead. When there are too many, the oldest go: their step has most likely come. */
    synchronized void hint(int table, long row) {
        int place = Math.floorMod(hintsAdded++, hints.length);
        hintTables[place] = table;
        hints[place] = row;
        hintsTaken = Math.max(hintsTaken, hintsAdded - hints.length);
    }

    synchronized void start() {
        if (!running && (hintsTaken < hintsAdded || !batches.isEmpty())) {
            running = true;
            io.execute(this::drain);
        }
    }

    private void drain() {
        for (Batch batch = next(); batch != null; batch = next()) {
            try {
                if (failure == null) {
                    batch.work().accept(cache);
                }
            } catch (Throwable e) {
                failure = e;
            }
            batch.done().accept(failure);
        }
    }

    private synchronized @Nullable Batch next() {
        if (!batches.isEmpty()) {
            return batches.remove();
        }
        int count = (int) Math.min(HostCache.READ_AHEAD, hintsAdded - hintsTaken);
        for (int i = 0; i < count; i++) {
            int place = Math.floorMod(hintsTaken++, hints.length);
            takenTables[i] = hintTables[place];
            taken[i] = hints[place];
        }
        running = count > 0;
        return running ? new Batch(_ -> cache.readAhead(takenTables, taken, count), _ -> {}) : null;
    }
}
