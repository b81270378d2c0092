package dev.sparrow.runtime.internal.pipeline;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.actors.internal.StepResult;
import dev.sparrow.data.internal.input.BatchSource;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.embedding.internal.batch.Piece;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;

/** One pass of batches through the actors. It keeps as many steps enqueued as there are slots, so that no stream waits for this thread. */
public final class StepLoop {
    /** A chance to stop the pipeline between two steps, with the next one already prefetched. */
    public interface Pause {
        Pause NEVER = new Pause() {
            @Override
            public boolean isDue() {
                return false;
            }

            @Override
            public void take(InputOrder.Cursor next) {}
        };

        /** Asked once after each step has been enqueued, but for the last. */
        boolean isDue();

        /** Every step so far has ended. {@code next} is where the input goes on after them. */
        void take(InputOrder.Cursor next);
    }

    private final ActorRuntime actors;
    private final BatchSource reader;
    private final int depth;
    private final boolean learns;
    private final Consumer<StepResult> onStep;

    /** For each batch that was sent and has not been ended, where the input goes on after it. */
    private final Deque<InputOrder.Cursor> cursors = new ArrayDeque<>();

    private int unprefetched;
    private long stepsLeft;

    public StepLoop(
            ActorRuntime actors,
            BatchSource reader,
            long mostSteps,
            int depth,
            boolean learns,
            Consumer<StepResult> onStep) {
        this.actors = actors;
        this.reader = reader;
        stepsLeft = mostSteps;
        this.depth = depth;
        this.learns = learns;
        this.onStep = onStep;
    }

    public void run(Pause pause) {
        boolean more = prefetchNext();
        while (more) {
            actors.forward();
            if (depth > 0) {
                more = prefetchNext();
            }
            if (learns) {
                actors.backward();
            } else {
                actors.release();
            }
            InputOrder.Cursor next = cursors.remove();
            if (depth == 0) {
                more = prefetchNext();
            }
            if (more && pause.isDue()) {
                awaitAll();
                pause.take(next);
            }
        }
        awaitAll();
    }

    private boolean prefetchNext() {
        boolean sent = true;
        while (sent && unprefetched < Math.max(1, depth)) {
            sent = sendNext();
        }
        if (unprefetched == 0) {
            return false;
        }
        unprefetched--;
        actors.prefetch(learns);
        return true;
    }

    private boolean sendNext() {
        Optional<Piece> batch = stepsLeft > 0 ? reader.next() : Optional.empty();
        if (batch.isPresent()) {
            stepsLeft--;
            if (!actors.hasRoom()) {
                onStep.accept(actors.awaitStep());
            }
            actors.send(batch.get());
            cursors.add(reader.cursor());
            unprefetched++;
        }
        return batch.isPresent();
    }

    private void awaitAll() {
        while (actors.endingSteps() > 0) {
            onStep.accept(actors.awaitStep());
        }
    }
}
