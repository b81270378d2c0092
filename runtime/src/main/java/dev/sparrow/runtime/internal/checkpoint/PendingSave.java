package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.store.internal.ScratchFiles;
import java.util.List;
import java.util.concurrent.Callable;

/** A process's part of a save, whose snapshot has been taken, and which another thread is writing. */
public final class PendingSave implements AutoCloseable {
    private final Background<List<Segment>> writer;
    private final ScratchFiles scratch;

    PendingSave(Callable<List<Segment>> write, ScratchFiles scratch) {
        this.scratch = scratch;
        writer = new Background<>("sparrow-save", () -> {
            List<Segment> segments = write.call();
            // Not after a failure: steps would still put rows aside, and their error would hide the cause.
            scratch.close();
            return segments;
        });
    }

    /** Whether {@link #await} would not wait. It throws if the writing has failed. */
    public boolean isWritten() {
        boolean done = writer.isDone();
        if (done) {
            writer.await();
        }
        return done;
    }

    /** The segments, once they are on disk. The first process's first is that of the weights that are not rows. */
    public List<Segment> await() {
        try (writer) {
            return writer.await();
        }
    }

    /** Gives it up, unless it is done. The devices can then take no other snapshot. */
    @Override
    public void close() {
        try (scratch) {
            writer.close();
        }
    }
}
