package dev.sparrow.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.actors.testing.Leftovers;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.train.TrainingRun;
import dev.sparrow.runtime.testing.GeneratedLog;
import dev.sparrow.runtime.testing.StoppedRuns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds up or fails the thread that writes a checkpoint. The run has tables in memory and one on SSD, and 37 steps. */
class SavingBehindStepsTest {
    private static final int SAVED_STEP = 15;
    private static final String[] SETTINGS = {
        "tables.C2={storage = ssd, cache-rows = 8}", "train.checkpoint-every=" + SAVED_STEP
    };

    @TempDir
    Path folder;

    private Path log;
    private Path model;
    private int steps;

    @BeforeEach
    void generate() {
        log = GeneratedLog.in(folder, 2000);
        model = folder.resolve("model");
    }

    @Test
    void stepsGoOnWhileACheckpointIsWrittenAndItHoldsNoneOfThem() {
        var movedOn = new CompletableFuture<Boolean>();
        var digest = new CompletableFuture<String>();
        Path stopped = folder.resolve("stopped");
        StoppedRuns.stopAfter(SAVED_STEP, StoppedRuns.trainer(log), stopped);

        TrainingResult result = train(() -> Threads.await(movedOn), () -> {
            if (steps == SAVED_STEP + 8) {
                assertThat(new ModelFiles(model).checkpoints()).isEmpty();
                movedOn.complete(true);
            }
            if (!digest.isDone() && !new ModelFiles(model).checkpoints().isEmpty()) {
                digest.complete(digestOf(model));
            }
        });

        assertThat(digest).isCompletedWithValue(digestOf(stopped));
        assertThat(result.weightsDigest())
                .isEqualTo(StoppedRuns.trainer(log).resume().train(stopped).weightsDigest());
    }

    @Test
    void aFailureBehindTheStepsEndsTheRunAndSparesTheCheckpointBefore() throws IOException {
        var saves = new AtomicInteger();

        assertThatThrownBy(() -> train(
                        () -> {
                            if (saves.incrementAndGet() == 2) {
                                throw new BadInputException("The disk is gone.");
                            }
                        },
                        () -> {}))
                .isInstanceOf(BadInputException.class)
                .hasMessage("The disk is gone.");

        Manifest kept = StoppedRuns.latest(model);
        assertThat(kept.step()).isEqualTo(SAVED_STEP);
        assertThat(FileIo.list(model))
                .filteredOn(file -> FileIo.nameOf(file).contains(".segment"))
                .hasSize(kept.rows().size() + 1);
        Leftovers.assertNothingLeftBehind();
        assertThat(StoppedRuns.trainer(log).resume().train(model).weightsDigest())
                .isEqualTo(
                        StoppedRuns.trainer(log).train(folder.resolve("whole")).weightsDigest());
    }

    private TrainingResult train(Runnable beforeListing, Runnable afterStep) {
        Overrides overrides = Overrides.NONE.with("data.label", "label");
        for (String setting :
                Stream.concat(StoppedRuns.RECIPE.stream(), Stream.of(SETTINGS)).toList()) {
            String[] parts = setting.split("=", 2);
            overrides = overrides.with(parts[0], parts[1]);
        }
        var listener = new TrainingListener() {
            @Override
            public void progress(long done, long total, double loss) {
                steps++;
                afterStep.run();
            }
        };
        return new TrainingRun(
                        overrides,
                        RunFiles.of(log),
                        Optional.empty(),
                        false,
                        Optional.empty(),
                        listener,
                        () -> false,
                        new Instruments(device -> device, store -> new WatchedStore(store, beforeListing)))
                .run(model);
    }

    private static String digestOf(Path folder) {
        try (var saved = SavedModel.openLatest(folder)) {
            saved.verify();
            return saved.digest();
        }
    }

    private record WatchedStore(RowStore real, Runnable beforeListing) implements RowStore {
        @Override
        public List<Stripe> stripes(int recordBytes) {
            return real.stripes(recordBytes);
        }

        @Override
        public void stamp(int table, int offset) {
            real.stamp(table, offset);
        }

        @Override
        public void expire(int table, int horizon) {
            real.expire(table, horizon);
        }

        @Override
        public Snapshot snapshot() {
            Snapshot snapshot = real.snapshot();
            return new Snapshot() {
                @Override
                public Cursor list(int recordBytes) {
                    beforeListing.run();
                    return snapshot.list(recordBytes);
                }

                @Override
                public void close() {
                    snapshot.close();
                }
            };
        }
    }
}
