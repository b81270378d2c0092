package dev.sparrow.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.testing.ClusterRuns;
import dev.sparrow.runtime.testing.GeneratedLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code epochs = auto}, on a log that is small enough to be learnt by heart. */
class EarlyStoppingTest {
    private static final Pattern LOOK = Pattern.compile("After ([\\d.]+) epochs, .* AUC of ([\\d.]+\\d)");

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();
    private Path log;

    @BeforeEach
    void generate() {
        log = GeneratedLog.in(folder, 3000);
    }

    @Test
    void theBestModelIsKeptAndNotTheLast() throws IOException {
        TrainingResult result = trainer().train(folder.resolve("model"));

        List<MatchResult> looks =
                LOOK.matcher(String.join("\n", notes)).results().toList();
        MatchResult best = looks.stream()
                .max(Comparator.comparing(look -> Double.valueOf(look.group(2))))
                .orElseThrow();
        assertThat(looks.indexOf(best)).isEqualTo(looks.size() - 4);
        double rows = Double.parseDouble(String.join("", notes)
                .replaceFirst(".*Training on ([\\d,]+) rows.*", "$1")
                .replace(",", ""));
        assertThat(result.examples() / rows).isCloseTo(Double.parseDouble(best.group(1)), within(0.006));
        assertThat(result.examples() / (double) result.steps())
                .as("the batch size for a small log")
                .isBetween(15.0, 16.0);
        try (var saved = SavedModel.openLatest(folder.resolve("model"))) {
            saved.verify();
            assertThat(saved.digest()).isEqualTo(result.weightsDigest());
        }
        ClusterRuns.assertOnlyAModelIn(folder.resolve("model"));
    }

    /** To resume a finished run loads its model whole, and only evaluates it. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "tables.default.storage = memory",
                "tables.default { storage = ssd, cache-rows = 64 }",
                "tables.default { ids = exact, min-count = 2 }",
                "tables.default { ids = zch, rows = 4096, sharding = row-wise }, devices = 2"
            })
    void theBestModelScoresFromItsCheckpointAsIfItWereLoaded(String settings) throws IOException {
        Path file = Files.writeString(folder.resolve("settings.conf"), settings);
        Trainer trainer = trainer().config(file).set("train.holdout", "0.02");

        TrainingResult inPlace = trainer.train(folder.resolve("model"));
        TrainingResult loaded = trainer.resume().train(folder.resolve("model"));

        assertThat(notes).anyMatch(note -> note.startsWith("The model no longer improves"));
        assertThat(inPlace.logLoss()).isPresent().isEqualTo(loaded.logLoss());
    }

    @Test
    void theTestFileDecidesNothing(@TempDir Path other) {
        String digest = trainer().test(log).train(folder.resolve("a")).weightsDigest();

        assertThat(trainer()
                        .test(GeneratedLog.in(other, 50))
                        .train(folder.resolve("b"))
                        .weightsDigest())
                .isEqualTo(digest);
    }

    /** Frequent checkpoints would push the best one out of the last three. */
    @Test
    void stopsAndResumesChangeNoBit() {
        TrainingResult whole = trainer().train(folder.resolve("whole"));
        int starts = 0;
        TrainingResult resumed = null;
        while (resumed == null) {
            var steps = new AtomicInteger();
            try {
                starts++;
                resumed = trainer()
                        .set("train.checkpoint-every", "10")
                        .resume()
                        .stopWhen(() -> steps.incrementAndGet() == 55)
                        .train(folder.resolve("resumed"));
            } catch (CancellationException e) {
                assertThat(e).hasMessageContaining("with a checkpoint");
            }
        }

        assertThat(starts).isGreaterThan(3);
        ClusterRuns.assertSame(resumed, whole);
    }

    @Test
    void aLogTooSmallToSpareRowsOrARateThatDecaysGetsOneEpoch(@TempDir Path other) {
        assertThat(Trainer.on(GeneratedLog.in(other, 90))
                        .label("label")
                        .set("train.holdout", "0")
                        .train(folder.resolve("a"))
                        .examples())
                .isEqualTo(90);
        assertThat(trainer()
                        .set("train.decay", "linear")
                        .set("train.holdout", "0")
                        .train(folder.resolve("b"))
                        .examples())
                .isEqualTo(3000);
    }

    private Trainer trainer() {
        return Trainer.on(log)
                .label("label")
                .set("model", "{ kind = dlrm, bottom = [8], top = [8] }")
                .set("tables.default", "{ dim = 4, learning-rate = 0.2 }")
                .listener(new TrainingListener() {
                    @Override
                    public void note(String line) {
                        notes.add(line);
                    }
                });
    }
}
