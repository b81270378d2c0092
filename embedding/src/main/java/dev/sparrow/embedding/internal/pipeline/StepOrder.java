package dev.sparrow.embedding.internal.pipeline;

import static dev.sparrow.embedding.internal.pipeline.Work.Stage.DENSE_BACKWARD;
import static dev.sparrow.embedding.internal.pipeline.Work.Stage.DENSE_UPDATE;
import static dev.sparrow.embedding.internal.pipeline.Work.Stage.END;
import static dev.sparrow.embedding.internal.pipeline.Work.Stage.FORWARD;
import static dev.sparrow.embedding.internal.pipeline.Work.Stage.PREFETCH;
import static dev.sparrow.embedding.internal.pipeline.Work.Stage.ROW_TRANSFER;
import static dev.sparrow.embedding.internal.pipeline.Work.Stage.WRITE_BACK;

import dev.sparrow.embedding.internal.cache.Tiers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that order a step. It hears the caller's requests, and says which stages each one makes and what those wait for.
 * For one thread.
 *
 * <pre>
 * prefetch stream   P(i+1) ............|      P(i+2) ............|
 * compute stream    F(i)  D(i) ........| B(i) F(i+1) D(i+1) .....| B(i+1)
 * </pre>
 *
 * <ol>
 *   <li>F(i) waits for P(i).
 *   <li>B(i) waits for P(i+1), if one was asked for.
 *   <li>P(i+2) waits for B(i).
 *   <li>P(i) locks every L1 line that step i uses. The locks go as B(i) starts.
 *   <li>A row that P(i+1) finds in the scratch pad of step i moves on, and step i follows it there before B(i).
 *   <li>After B(i), what is left in its pad is written back. P(i+2) waits for that.
 * </ol>
 *
 * <p>The waits are here. The work of the last three rules is in {@link Tiers}.
 */
public final class StepOrder {
    /** P(i+2) waits for B(i), so two steps have rows at a time. */
    public static final int LIVE_STEPS = 2;

    /** The stages that end a step with an update. */
    public record Backward(OrderedWork gradients, OrderedWork denseUpdate, OrderedWork sparseUpdate) {}

    /** The oldest step that has not ended. */
    private long step;

    /** How many steps, from that one on, have been prefetched. */
    private int ahead;

    private boolean forwarded;

    /** P(i+2) waits for the write-back after B(i). A P(i+1) that is asked for after B(i) waits for that too. */
    public OrderedWork prefetch() {
        expect(ahead < LIVE_STEPS, "prefetch", "only one batch may be ahead of the current step");
        OrderedWork prefetch = ordered(PREFETCH, step + ahead, ofLastEnded(WRITE_BACK), newestPrefetch());
        ahead++;
        return prefetch;
    }

    /** F(i) waits for P(i), and for the updates of the step before. */
    public OrderedWork forward() {
        expect(ahead > 0 && !forwarded, "forward", "it comes once, after prefetch");
        forwarded = true;
        return ordered(FORWARD, step, new Work(PREFETCH, step), ofLastEnded(END));
    }

    public Backward backward() {
        expect(forwarded, "backward", "it comes after forward");
        return new Backward(
                ordered(DENSE_BACKWARD, step, new Work(FORWARD, step)),
                ordered(DENSE_UPDATE, step, new Work(DENSE_BACKWARD, step)),
                end(DENSE_UPDATE));
    }

    public OrderedWork release() {
        expect(forwarded, "release", "it comes after forward");
        return end(FORWARD);
    }

    /** It needs no request of its own: it follows the end of its step, and the write-back before it. */
    public static OrderedWork writeBack(long step) {
        return ordered(WRITE_BACK, step, new Work(END, step), step == 0 ? null : new Work(WRITE_BACK, step - 1));
    }

    /** Rows move to or from the host only after all that was asked for, and not within a step. */
    public OrderedWork transfer() {
        expect(!forwarded, "A transfer", "it comes between two steps");
        return ordered(ROW_TRANSFER, step, ofLastEnded(WRITE_BACK), newestPrefetch());
    }

    /** A snapshot is collected wherever the prefetch stream has got to. It touches no row that a step has. */
    public OrderedWork transferBehindSteps() {
        return ordered(ROW_TRANSFER, step);
    }

    /** The steps that have been prefetched and not ended, oldest first. */
    public List<Long> prefetched() {
        return LongStream.range(step, step + ahead).boxed().toList();
    }

    /** B(i) waits for P(i+1), if one was asked for. */
    private OrderedWork end(Work.Stage before) {
        long ending = step++;
        ahead--;
        forwarded = false;
        return ordered(END, ending, new Work(before, ending), newestPrefetch());
    }

    private @Nullable Work ofLastEnded(Work.Stage stage) {
        return step == 0 ? null : new Work(stage, step - 1);
    }

    private @Nullable Work newestPrefetch() {
        return ahead == 0 ? null : new Work(PREFETCH, step + ahead - 1);
    }

    private static OrderedWork ordered(Work.Stage stage, long step, @Nullable Work... after) {
        List<Work> waits = new ArrayList<>();
        for (Work work : after) {
            if (work != null) {
                waits.add(work);
            }
        }
        return new OrderedWork(new Work(stage, step), waits);
    }

    private static void expect(boolean inOrder, String call, String rule) {
        if (!inOrder) {
            throw new IllegalStateException(
                    call + " is out of order: " + rule + ". A step is prefetch, forward, then backward or release.");
        }
    }
}
