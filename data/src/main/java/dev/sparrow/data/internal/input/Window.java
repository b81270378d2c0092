package dev.sparrow.data.internal.input;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows of one window: parsed by other threads, then taken in order by one. It is reused for window after window. */
final class Window {
    /** There are two windows, and the kernels need some heap too. */
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 3;

    private static final long LARGE_BLOCK_BYTES = 1 << 20;

    /** One block and how its parsing went. Reporting a failure allocates nothing, as it may be a full heap. */
    private final class Block implements Runnable {
        final int index = blocks.size();
        final boolean own = index % nodes == node;
        final EncodedRows rows = new EncodedRows(format, own ? Dataset.BLOCK_ROWS : 0);
        int size;
        final Semaphore parsed = new Semaphore(0);
        long countedBytes;

        @Nullable
        Throwable failure;

        @Override
        public void run() {
            try {
                if (!own) {
                    size = encoder.rowsIn(numbers[index], order.slices());
                } else if (!cancelled) {
                    encoder.encode(numbers[index], order.slices(), start.epoch(), this::upcoming, rows);
                    size = rows.size();
                    rows.trim();
                    countBytes();
                }
            } catch (Throwable e) {
                failure = e;
            } finally {
                parsed.release();
            }
        }

        private LongStream upcoming(int count) {
            return order.shuffle()
                    ? order.blocksFrom(start, index, nodes).limit(count)
                    : ReadAhead.around(numbers[index], encoder.blocks()).next(count);
        }

        /** Long lists pass through every block in turn. If each kept its room, the window would outgrow the heap. */
        void releaseLongLists() {
            if (rows.heapBytes() > LARGE_BLOCK_BYTES) {
                rows.clear();
                rows.trim();
                countBytes();
            }
        }

        void countBytes() {
            long total = bytes.addAndGet(rows.heapBytes() - countedBytes);
            countedBytes = rows.heapBytes();
            if (total > MAX_BYTES) {
                cancelled = true;
                throw new BadInputException(
                        "The rows that are read together take over " + Wording.bytes((double) MAX_BYTES)
                                + ", a third of the JVM's heap. Lower train.shuffle-window, or raise -Xmx in SPARROW_JAVA_OPTS.");
            }
        }
    }

    private final ExampleBlocks encoder;
    private final InputOrder order;
    private final int node;
    private final int nodes;
    private final BatchFormat format;
    private final List<Block> blocks = new ArrayList<>();
    private final long[] numbers;
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean cancelled;
    private int[] rows = new int[0];
    private InputOrder.Cursor start = InputOrder.Cursor.START;
    private int parsing;
    private int size;
    private int taken;

    Window(ExampleBlocks encoder, InputOrder order, Spread spread, BatchFormat format) {
        node = spread.node();
        nodes = spread.nodes();
        this.encoder = encoder;
        this.order = order;
        this.format = format;
        numbers = new long[order.mostBlocks()];
    }

    void startParsing(InputOrder.Cursor cursor, Executor executor) {
        start = cursor;
        int count = order.listBlocks(cursor, numbers);
        blocks.forEach(Block::releaseLongLists);
        while (parsing < count) {
            if (blocks.size() == parsing) {
                blocks.add(new Block());
                blocks.getLast().countBytes();
            }
            executor.execute(blocks.get(parsing++));
        }
    }

    /** Hands rows to the assembler until it is full or the window is used up. */
    void fill(BatchAssembler batch) {
        if (parsing > 0) {
            awaitParsing();
        }
        for (; taken < size && !batch.isFull(); taken++) {
            Block block = blocks.get(rows[taken] / Dataset.BLOCK_ROWS);
            if (block.own && !batch.hasRoomFor(block.rows, rows[taken] % Dataset.BLOCK_ROWS)) {
                break;
            }
            if (block.own) {
                batch.add(block.rows, rows[taken] % Dataset.BLOCK_ROWS);
            } else {
                batch.skip();
            }
        }
    }

    InputOrder.Cursor cursor() {
        return new InputOrder.Cursor(start.epoch(), start.window(), parsing == 0 ? taken : start.rowsTaken());
    }

    /** Blocks that have not been started are never parsed. */
    void cancel() {
        cancelled = true;
    }

    /** Waits for the blocks in file order, so that the same fault is reported on every run. */
    private void awaitParsing() {
        if (rows.length < parsing * Dataset.BLOCK_ROWS) {
            rows = new int[parsing * Dataset.BLOCK_ROWS];
        }
        size = 0;
        for (int index = 0; index < parsing; index++) {
            Block block = blocks.get(index);
            Threads.acquire(block.parsed);
            if (block.failure != null) {
                throw Threads.unchecked(block.failure);
            }
            for (int row = 0; row < block.size; row++) {
                rows[size++] = index * Dataset.BLOCK_ROWS + row;
            }
        }
        parsing = 0;
        order.arrange(start, rows, size);
        taken = start.rowsTaken();
    }
}
