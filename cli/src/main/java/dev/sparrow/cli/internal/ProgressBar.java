package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.runtime.TrainingListener;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Shows a run's notes and progress. On a terminal the bar redraws itself; in a log it is a line now and then. */
final class ProgressBar implements TrainingListener, AutoCloseable {
    private static final int WIDTH = 20;
    private static final double NANOS = 1e9;

    private final PrintWriter err;
    private final boolean redraws;
    private final LongSupplier clock;
    private long shownAt;
    private long passShownAt;
    private long shownExamples;
    private double lossSum;
    private int lossCount;
    private boolean lineOpen;
    private boolean showsPass;

    ProgressBar(PrintWriter err, boolean redraws, LongSupplier clock) {
        this.err = err;
        this.redraws = redraws;
        this.clock = clock;
        shownAt = clock.getAsLong();
        passShownAt = shownAt;
    }

    /** Java cannot tell whether stderr is a terminal, so the launcher says. */
    static ProgressBar on(PrintWriter err) {
        return new ProgressBar(err, Boolean.getBoolean("sparrow-cli.terminal"), System::nanoTime);
    }

    /** For a command whose output may come between, on the same terminal. */
    static ProgressBar inLines(PrintWriter err) {
        return new ProgressBar(err, false, System::nanoTime);
    }

    @Override
    public void note(String line) {
        close();
        err.println(line);
        err.flush();
        shownAt = clock.getAsLong();
    }

    /** Passes that are soon over show nothing. */
    @Override
    public void reading(String pass, double share) {
        long now = clock.getAsLong();
        if ((double) (now - Math.max(shownAt, passShownAt)) / NANOS >= (redraws ? (showsPass ? 0.25 : 1) : 5)) {
            draw(Math.round(100 * share), 100, pass);
            passShownAt = now;
            showsPass = true;
        }
    }

    @Override
    public void progress(long done, long total, double loss) {
        if (total == 0) {
            // A stream has no end to show a bar toward.
            return;
        }
        if (shownExamples == 0) {
            // The rate counts from the first step, which in a resumed run is not the first example.
            shownExamples = done;
            shownAt = clock.getAsLong();
            draw(done, total, Wording.format("first step  loss %.4f", loss));
        }
        lossSum += loss;
        lossCount++;
        long now = clock.getAsLong();
        double seconds = (double) Math.max(1, now - shownAt) / NANOS;
        if (done == shownExamples || (done < total && seconds < (redraws ? 0.25 : 5))) {
            return;
        }
        double rate = (double) (done - shownExamples) / seconds;
        draw(
                done,
                total,
                Wording.format(
                        "%,9.0f examples/s  loss %.4f  %s left",
                        rate, lossSum / lossCount, time((double) (total - done) / rate)));
        shownAt = now;
        shownExamples = done;
        lossSum = 0;
        lossCount = 0;
    }

    /** Ends the bar's line, so that whatever comes next starts on its own. */
    @Override
    public void close() {
        if (lineOpen) {
            // A pass that is over leaves no trace.
            err.print(showsPass ? "\r\033[K" : System.lineSeparator());
            err.flush();
            lineOpen = false;
        }
    }

    private void draw(long done, long total, String figures) {
        showsPass = false;
        int filled = (int) (WIDTH * done / total);
        String line = Wording.format(
                "[%s%s] %3d%%  %s", "#".repeat(filled), "-".repeat(WIDTH - filled), 100 * done / total, figures);
        err.print(redraws ? "\r" + line + "\033[K" : line + System.lineSeparator());
        err.flush();
        lineOpen = redraws;
    }

    private static String time(double seconds) {
        Duration left = Duration.ofSeconds(Math.round(seconds));
        return Wording.format("%d:%02d:%02d", left.toHours(), left.toMinutesPart(), left.toSecondsPart());
    }
}
