package dev.sparrow.actors.internal.timeline;

import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.embedding.internal.pipeline.Work;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Times stages by events around them, which every kind of stream has and which hold no work back. While its stopwatch stands
 * still, it adds nothing to the stream.
 */
public final class TimedStream implements Stream {
    private final Stream stream;
    private final int device;
    private final Stopwatch stopwatch;
    private Activity activity = Activity.INTAKE;
    private long step;
    private boolean inStage;

    /** Set while a stage is timed. A stage is timed whole or not at all. */
    private @Nullable OpenSpan open;

    private record OpenSpan(Queue<Span> spans, CompletableFuture<Long> start) {}

    TimedStream(Stream stream, int device, Stopwatch stopwatch) {
        this.stream = stream;
        this.device = device;
        this.stopwatch = stopwatch;
    }

    /** Names the operations from here to the next {@link #record}. */
    public void name(Work work) {
        activity = Activity.of(work.stage());
        step = work.step();
    }

    @Override
    public void submit(Op op) {
        if (!inStage) {
            inStage = true;
            Queue<Span> spans = stopwatch.spans();
            open = spans == null ? null : new OpenSpan(spans, arrival());
        }
        if (op instanceof Op.Wait || op instanceof Op.Await) {
            endSpan(activity);
            stream.submit(op);
            endSpan(activity.waiting());
        } else {
            stream.submit(op);
        }
    }

    @Override
    public void await(Event event) {
        stream.await(event);
    }

    @Override
    public Event record() {
        endStage();
        return stream.record();
    }

    @Override
    public Event recordLazily() {
        endStage();
        return stream.recordLazily();
    }

    @Override
    public long stalledNanos() {
        return stream.stalledNanos();
    }

    private void endStage() {
        endSpan(activity);
        open = null;
        inStage = false;
    }

    private void endSpan(Activity spent) {
        OpenSpan ending = open;
        if (ending != null) {
            long ofStep = step;
            CompletableFuture<Long> end = arrival();
            var _ = ending.start()
                    .thenAcceptBoth(end, (from, to) -> ending.spans().add(new Span(device, spent, ofStep, from, to)));
            open = new OpenSpan(ending.spans(), end);
        }
    }

    /** The time at which the stream gets here. */
    private CompletableFuture<Long> arrival() {
        var reached = new CompletableFuture<Long>();
        stream.record().whenDone(_ -> reached.complete(System.nanoTime()));
        return reached;
    }
}
