package dev.sparrow.runtime.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One small model for all tests of a cluster. It has every sharding, a collision-free table, and one on SSD. */
public final class ClusterRuns {
    public static final int ROWS = 1600;
    public static final int CHECKPOINT_EVERY = 10;
    public static final List<String> SETTINGS = List.of(
            "data.label=label",
            GeneratedLog.FEW_NUMBERS,
            "data.features.C2.pooling=mean",
            "model={ bottom = [8], top = [8] }",
            "train={ batch-size = 20, epochs = 1, shuffle-window = 600, checkpoint-every = " + CHECKPOINT_EVERY + " }",
            "tables.default={ dim = 8, optimizer = adagrad }",
            "tables.C1={ sharding = row-wise, ids = zch, rows = 120, buckets = 6 }",
            "tables.C2={ sharding = row-wise, storage = ssd, cache-rows = 32 }",
            "tables.C3.sharding=column-wise",
            "tables.I1.sharding=replicated",
            "store={ l2-size = 1M, memory = 1M, threads = 2 }");

    /** Something that a test does to a run. */
    public interface Deed {
        void run() throws Exception;
    }

    /** Does its deed once, some steps after a checkpoint, and notes how the run goes on. The nodes cannot get far meanwhile. */
    public static final class Meddler implements TrainingListener {
        public final List<String> notes = new ArrayList<>();
        private final Deed deed;
        private int steps;
        private long doneAt;
        private Duration outage;

        public Meddler(Deed deed) {
            this.deed = deed;
        }

        @Override
        public void note(String line) {
            notes.add(line);
        }

        @Override
        public void progress(long examples, long inAll, double loss) {
            // A checkpoint is sure to be published only once the next has begun.
            if (++steps > 2 * CHECKPOINT_EVERY && doneAt == 0 && examples > inAll / 4) {
                doneAt = System.nanoTime();
                assertThatCode(deed::run).doesNotThrowAnyException();
            } else if (outage == null && stepGoneBackTo().isPresent()) {
                outage = Duration.ofNanos(System.nanoTime() - doneAt);
            }
        }

        /** From the deed to the first step after it. */
        public Duration outage() {
            return outage;
        }

        public Optional<Long> stepGoneBackTo() {
            return lastStepIn("goes back to step (\\d+)");
        }

        public Optional<Long> lastStepIn(String pattern) {
            return Pattern.compile(pattern)
                    .matcher(String.join("\n", notes))
                    .results()
                    .map(match -> Long.valueOf(match.group(1)))
                    .reduce((_, later) -> later);
        }
    }

    private ClusterRuns() {}

    public static Trainer trainer(Path log, String... more) {
        return with(with(Trainer.on(log), SETTINGS), List.of(more));
    }

    public static Trainer with(Trainer trainer, List<String> settings) {
        settings.forEach(setting ->
                trainer.set(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1)));
        return trainer;
    }

    public static List<Object> command(Path log, Path out, Object... more) {
        List<List<String>> settings =
                SETTINGS.stream().map(setting -> List.of("--set", setting)).toList();
        return List.of("train", log, "--out", out, "--json", settings, List.of(more));
    }

    /** The same plan in one process. */
    public static TrainingResult alone(Path log, int devices, String... more) {
        return trainer(log, more).set("devices", String.valueOf(devices)).train(log.resolveSibling("alone"));
    }

    public static JsonObject json(TrainingResult result) {
        return JsonObject.parse(result.toJson());
    }

    public static void assertSame(TrainingResult actual, TrainingResult expected) {
        List<Function<TrainingResult, Object>> figures = List.of(
                TrainingResult::weightsDigest,
                TrainingResult::examples,
                TrainingResult::steps,
                TrainingResult::auc,
                TrainingResult::logLoss);
        assertThat(figures.stream().map(figure -> figure.apply(actual)))
                .isEqualTo(
                        figures.stream().map(figure -> figure.apply(expected)).toList());
    }

    public static void assertOnlyAModelIn(Path folder) throws IOException {
        assertThat(FileIo.list(folder))
                .extracting(FileIo::nameOf)
                .allMatch(name -> name.matches(
                        "sparrow\\.(lock|manifest)|.*\\.segment|schema\\.conf|report\\.html|(trace|quality)\\.json"));
        try (var saved = SavedModel.open(folder)) {
            saved.verify();
        }
    }
}
