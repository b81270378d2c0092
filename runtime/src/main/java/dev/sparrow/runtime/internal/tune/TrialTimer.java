package dev.sparrow.runtime.internal.tune;

import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.runtime.TrainingListener;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** Holds a search to its budget, with time left over to save and evaluate the best model, and shows how far it is. For one thread. */
final class TrialTimer {
    /** For the JVM's start, and for the end of a run on the smallest log. */
    private static final double LEAST_RESERVE = 3;

    /** The report may take this share of the whole time. */
    private static final double REPORT_SHARE = 0.03;

    /** Saving, calibrating and evaluating a model take about this share of the time that fitting it did. */
    private static final double SAVING_SHARE = 0.1;

    /** Ends a trial that the time does not suffice for. */
    static final class OutOfTime extends CancellationException {
        private static final long serialVersionUID = 1;
    }

    private final Budget budget;
    private final TrainingListener listener;
    private final long startNanos;
    private final double spentBefore;
    private double finishingShare = SAVING_SHARE;
    private double begunAt;
    private double bestSeconds;

    /** 0 during work that has to finish whatever the time. */
    private int trial;

    TrialTimer(Budget budget, long startNanos, double spentBefore, TrainingListener listener) {
        this.budget = budget;
        this.startNanos = startNanos;
        this.spentBefore = spentBefore;
        this.listener = listener;
    }

    /** The winner will train once more, on a few more rows. */
    void allowForRetraining() {
        finishingShare = SAVING_SHARE + 1.1;
    }

    /** In seconds, with the runs that this one resumes. */
    double spent() {
        return spentBefore + (double) (System.nanoTime() - startNanos) / 1e9;
    }

    /** The seconds that a trial after so many may take. {@code best} is what the best model took to fit. */
    double room(int trials, double best) {
        return switch (budget) {
            case Budget.Trials(int count) -> trials < count ? Double.POSITIVE_INFINITY : 0;
            case Budget.Time(Duration limit) -> {
                double left = (1 - REPORT_SHARE) * secondsOf(limit) - LEAST_RESERVE - spent();
                yield Math.min(left - finishingShare * best, left / (1 + finishingShare));
            }
        };
    }

    void begin(int number, double best) {
        trial = number;
        bestSeconds = best;
        begunAt = spent();
    }

    void end() {
        trial = 0;
    }

    /** Long work calls this often. */
    void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw Threads.interrupted();
        }
        if (trial == 0) {
            return;
        }
        if (room(trial - 1, Math.max(bestSeconds, spent() - begunAt)) <= 0) {
            throw new OutOfTime();
        }
        listener.reading(
                "trial " + trial,
                switch (budget) {
                    case Budget.Trials(int count) -> (trial - 1.0) / count;
                    case Budget.Time(Duration limit) -> Math.min(1, spent() / secondsOf(limit));
                });
    }

    /** A pass over the input. Within a trial, the search's own progress is shown instead. */
    void passed(String pass, double share) {
        if (trial == 0) {
            listener.reading(pass, share);
        }
    }

    private static double secondsOf(Duration time) {
        return (double) time.toMillis() / 1e3;
    }
}
