package dev.sparrow.runtime.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.schema.Ensemble;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds the default model against the truth, and against a logistic regression, on made-up logs of every shape. */
class KnownLogsTest {
    private static final int FIRST = Integer.getInteger("sparrow-test.first-log", 0);
    private static final int LOGS = Integer.getInteger("sparrow-test.logs", 10);
    private static final int MOST_ROWS = Integer.getInteger("sparrow-test.log-rows", 20_000);

    /** The losses are on fresh rows. {@code covered} says whether the reported interval holds their AUC. */
    private record Trial(
            long seed,
            String log,
            double truth,
            double regression,
            double sparrow,
            String kind,
            boolean drifts,
            boolean covered) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "log %d: %+.2f%% of the regression, %+.2f%% of the truth, %s, %s; %s",
                    seed,
                    100 * (sparrow / regression - 1),
                    100 * (sparrow / truth - 1),
                    kind,
                    drifts ? "drifts" : covered ? "covered" : "MISSED",
                    log);
        }
    }

    @TempDir
    Path folder;

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void theDefaultModelIsAsGoodAsARegressionAndKnowsHowGood() throws IOException {
        List<Trial> trials = new ArrayList<>();
        for (long seed = FIRST; seed < FIRST + LOGS; seed++) {
            trials.add(trial(seed));
            System.out.println(trials.getLast());
        }
        assertThat(trials)
                .allSatisfy(trial ->
                        assertThat(trial.sparrow()).isBetween(0.99 * trial.truth(), 1.03 * trial.regression()));
        List<Trial> steady = trials.stream().filter(trial -> !trial.drifts()).toList();
        assertThat(steady.stream().filter(trial -> !trial.covered()))
                .hasSizeLessThanOrEqualTo(Math.max(1, steady.size() / 10));
    }

    private Trial trial(long seed) throws IOException {
        var log = new KnownLog(seed, MOST_ROWS);
        Models.Trained model = Models.train(log.write(folder.resolve("log.csv")));
        BinaryMetrics fresh = model.on(log.writeFresh(folder.resolve("fresh.csv")));
        // Held-out rows of one class give no interval, which is no claim at all.
        List<Double> interval = model.json().aucInterval().orElse(List.of(0.0, 1.0));
        double auc = fresh.auc().orElseThrow();
        return new Trial(
                seed,
                log.toString(),
                log.fresh().stream()
                        .mapToDouble(row -> -Math.log(row.positive() ? row.probability() : 1 - row.probability()))
                        .average()
                        .orElseThrow(),
                log.readings().stream()
                        .mapToDouble(rows -> new LogisticRegression(rows).logLoss(log.fresh()))
                        .min()
                        .orElseThrow(),
                fresh.logLoss().orElseThrow(),
                model.ensemble().map(Ensemble::describe).orElse("the network"),
                log.drifts(),
                interval.getFirst() <= auc && auc <= interval.getLast());
    }
}
