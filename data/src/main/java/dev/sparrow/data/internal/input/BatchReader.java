package dev.sparrow.data.internal.input;

import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.exchange.Spread;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The batches of a log, for one thread. While it hands out one window, the executor parses the next, and lays out the next
 * few batches. The last batch of an epoch may be short. Of several processes, each parses its own blocks, and gets its piece of every batch.
 */
public final class BatchReader implements BatchSource, AutoCloseable {
    /** So many batches are laid out at a time, as far as they fit in so many bytes. */
    private static final int MOST_BATCHES = 4;

    private static final long MOST_BYTES = 32 << 20;

    private final InputOrder order;
    private final Executor executor;
    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);

    /** They take turns. */
    private final Deque<BatchAssembler> assemblers = new ArrayDeque<>();

    private final Deque<PendingBatch> pending = new ArrayDeque<>();
    private Window current;
    private Window coming;
    private Optional<InputOrder.Cursor> end = Optional.empty();
    private InputOrder.Cursor given;

    /** What went wrong in choosing the batch after the pending ones. */
    private @Nullable RuntimeException failure;

    /** With {@code roomByBag}, a batch ends early rather than give a bag more ids. It is empty for several processes. */
    public BatchReader(
            ExampleBlocks encoder,
            InputOrder order,
            InputOrder.Cursor start,
            Spread spread,
            BatchFormat format,
            List<Integer> roomByBag,
            Executor executor) {
        this.order = order;
        this.executor = executor;
        while (assemblers.size() < Math.clamp(MOST_BYTES / format.maxBytes(), 1, MOST_BATCHES)) {
            assemblers.add(new BatchAssembler(encoder.source(), format, roomByBag, memory.allocate(format.maxBytes())));
        }
        current = new Window(encoder, order, spread, format);
        coming = new Window(encoder, order, spread, format);
        parse(start);
        moveTo(start);
        given = position();
    }

    @Override
    public Optional<Piece> next() {
        try {
            while (failure == null && end.isEmpty() && pending.size() < assemblers.size()) {
                chooseRows(assemblers.getFirst());
            }
        } catch (RuntimeException e) {
            failure = e;
        }
        if (pending.isEmpty() && failure != null) {
            throw failure;
        }
        Optional<PendingBatch> batch = Optional.ofNullable(pending.poll());
        given = batch.map(PendingBatch::after).orElseGet(this::position);
        return batch.map(PendingBatch::take);
    }

    /** A reader that starts here gives the batches that this one has yet to give. */
    @Override
    public InputOrder.Cursor cursor() {
        return given;
    }

    @Override
    public void close() {
        current.cancel();
        coming.cancel();
        pending.forEach(PendingBatch::cancel);
        memory.close();
    }

    private void chooseRows(BatchAssembler batch) {
        while (end.isEmpty()) {
            current.fill(batch);
            if (batch.isFull()) {
                break;
            }
            // The window is about to be parsed into again.
            pending.forEach(PendingBatch::run);
            batch.copyRows();
            InputOrder.Cursor following = order.windowAfter(current.cursor());
            moveTo(following);
            if (following.window() == 0 && !batch.isEmpty()) {
                break;
            }
        }
        if (!batch.isEmpty()) {
            assemblers.add(assemblers.remove());
            pending.add(new PendingBatch(batch, position()));
            executor.execute(pending.getLast());
        }
    }

    private InputOrder.Cursor position() {
        return end.orElseGet(current::cursor);
    }

    private void moveTo(InputOrder.Cursor cursor) {
        if (order.isOver(cursor)) {
            end = Optional.of(cursor);
            return;
        }
        Window used = current;
        current = coming;
        coming = used;
        parse(order.windowAfter(cursor));
    }

    private void parse(InputOrder.Cursor cursor) {
        if (!order.isOver(cursor)) {
            coming.startParsing(cursor, executor);
        }
    }
}
