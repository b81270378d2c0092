package dev.sparrow.data.internal.input;

import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.cpu.Threads;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The rows of one window: parsed by other threads, then taken in order by one. It is reused for window after window. */
final class Window {
    private final InputOrder order;
    private final BatchFormat format;
    private final List<EncodedRows> blocks = new ArrayList<>();
    private final List<CompletableFuture<Void>> parsing = new ArrayList<>();
    private int[] rows = new int[0];
    private InputOrder.Cursor start = InputOrder.Cursor.START;
    private int size;
    private int taken;

    Window(InputOrder order, BatchFormat format) {
        this.order = order;
        this.format = format;
    }

    void startParsing(InputOrder.Cursor cursor, BlockEncoder encoder, Executor executor) {
        start = cursor;
        for (long number : order.blocksOf(cursor)) {
            if (blocks.size() == parsing.size()) {
                blocks.add(new EncodedRows(format, CsvFile.BLOCK_ROWS));
            }
            EncodedRows block = blocks.get(parsing.size());
            parsing.add(CompletableFuture.runAsync(() -> encoder.encode(number, block), executor));
        }
    }

    /** Waits for the blocks in file order, so that the same fault is reported on every run. */
    void awaitParsing() {
        if (parsing.isEmpty()) {
            return;
        }
        if (rows.length < parsing.size() * CsvFile.BLOCK_ROWS) {
            rows = new int[parsing.size() * CsvFile.BLOCK_ROWS];
        }
        size = 0;
        for (int block = 0; block < parsing.size(); block++) {
            Threads.await(parsing.get(block));
            for (int row = 0; row < blocks.get(block).size(); row++) {
                rows[size++] = block * CsvFile.BLOCK_ROWS + row;
            }
        }
        parsing.clear();
        order.arrange(start, rows, size);
        taken = start.rowsTaken();
    }

    /** Hands rows to the assembler until it is full or the window is used up. */
    void fill(BatchAssembler batch) {
        awaitParsing();
        for (; taken < size && !batch.isFull(); taken++) {
            batch.add(blocks.get(rows[taken] / CsvFile.BLOCK_ROWS), rows[taken] % CsvFile.BLOCK_ROWS);
        }
    }

    InputOrder.Cursor cursor() {
        return new InputOrder.Cursor(start.epoch(), start.window(), parsing.isEmpty() ? taken : start.rowsTaken());
    }

    /** Blocks that have not been started are never parsed. */
    void cancel() {
        parsing.forEach(block -> block.cancel(false));
    }
}
