package dev.sparrow.data.internal.input;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.embedding.internal.batch.Piece;
import org.jspecify.annotations.Nullable;

/** A batch whose rows have been chosen. The first thread that comes to it lays it out: a worker, or else the one that needs it. */
final class PendingBatch implements Runnable {
    private final BatchAssembler assembler;
    private final InputOrder.Cursor after;
    private boolean isDue = true;
    private @Nullable Piece piece;
    private @Nullable Throwable failure;

    /** The input goes on {@code after} it. */
    PendingBatch(BatchAssembler assembler, InputOrder.Cursor after) {
        this.assembler = assembler;
        this.after = after;
    }

    @Override
    public synchronized void run() {
        try {
            if (isDue) {
                isDue = false;
                piece = assembler.finish();
            }
        } catch (Throwable e) {
            failure = e;
        }
    }

    synchronized Piece take() {
        run();
        if (failure != null) {
            throw Threads.unchecked(failure);
        }
        return requireNonNull(piece);
    }

    /** No thread writes the batch's memory after this. */
    synchronized void cancel() {
        isDue = false;
    }

    InputOrder.Cursor after() {
        return after;
    }
}
