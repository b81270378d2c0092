package dev.sparrow.data.internal.input;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.exchange.Spread;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * The batches of a log, for one thread. While it hands out one window, the executor parses the next, so two windows are
 * all that it holds. The last batch of an epoch may be short. Of several processes, each parses its own blocks, and gets its piece of every batch.
 */
public final class BatchReader implements BatchSource, AutoCloseable {
    private final InputOrder order;
    private final Executor executor;
    private final BatchAssembler batch;
    private Window current;
    private Window coming;
    private Optional<InputOrder.Cursor> end = Optional.empty();

    /**
     * @param roomByBag a batch ends early rather than give a bag more ids; empty if it never does. Only for one process
     * @param staging where batches are laid out: host memory of the format's largest size
     */
    public BatchReader(
            ExampleBlocks encoder,
            InputOrder order,
            InputOrder.Cursor start,
            Spread spread,
            BatchFormat format,
            List<Integer> roomByBag,
            Buffer staging,
            Executor executor) {
        this.order = order;
        this.executor = executor;
        batch = new BatchAssembler(encoder.source(), format, roomByBag, staging);
        current = new Window(encoder, order, spread, format);
        coming = new Window(encoder, order, spread, format);
        parse(start);
        moveTo(start);
    }

    @Override
    public Optional<Piece> next() {
        while (end.isEmpty()) {
            current.fill(batch);
            if (batch.isFull()) {
                break;
            }

            InputOrder.Cursor following = order.windowAfter(current.cursor());
            moveTo(following);
            if (following.window() == 0 && !batch.isEmpty()) {
                break;
            }
        }
        return batch.isEmpty() ? Optional.empty() : Optional.of(batch.finish());
    }

    /** A reader that starts here gives the batches that this one has yet to give. */
    @Override
    public InputOrder.Cursor cursor() {
        return end.orElseGet(current::cursor);
    }

    @Override
    public void close() {
        current.cancel();
        coming.cancel();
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
