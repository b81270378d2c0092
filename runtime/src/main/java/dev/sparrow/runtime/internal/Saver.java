package dev.sparrow.runtime.internal;

import com.typesafe.config.ConfigValueFactory;
import dev.sparrow.config.internal.Section;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Saves a run: a checkpoint whenever one is due or the user stops it, and the model at its end. */
final class Saver implements StepLoop.Pause {
    /** A crash costs this much at most, and even a large save is a small share of it. */
    private static final Duration AUTO_INTERVAL = Duration.ofMinutes(5);

    private final ModelFolder folder;
    private final Weights weights;
    private final Beginning run;
    private final Pace pace;
    private final BooleanSupplier stopWanted;
    private final Checkpoints checkpoints;
    private long enqueued;
    private long lastSavedAt = System.nanoTime();
    private boolean stopping;

    Saver(ModelFolder folder, Weights weights, Beginning run, Pace pace, BooleanSupplier stopWanted) {
        this.folder = folder;
        this.weights = weights;
        this.run = run;
        this.pace = pace;
        this.stopWanted = stopWanted;
        checkpoints = new Checkpoints(
                folder, run.resumed().map(resumed -> resumed.manifest().rows()).orElse(List.of()));
        enqueued = pace.steps();
    }

    @Override
    public boolean isDue() {
        enqueued++;
        stopping = stopWanted.getAsBoolean();
        OptionalLong every = run.settings().train().checkpointEvery();
        return stopping
                || (every.isEmpty()
                        ? System.nanoTime() - lastSavedAt >= AUTO_INTERVAL.toNanos()
                        : every.getAsLong() > 0 && enqueued % every.getAsLong() == 0);
    }

    @Override
    public void take(InputOrder.Cursor next) {
        Progress progress = run.progress().at(pace.examples(), next.epoch(), next.window(), next.rowsTaken());
        checkpoints.add(
                manifestOf(weights.save(folder, progress.run(), pace.steps(), true), progress, Optional.empty()));
        lastSavedAt = System.nanoTime();
        if (stopping) {
            throw new CancellationException("The run stopped after step " + pace.steps() + ", with a checkpoint in "
                    + folder.path() + ". To go on, run the same command with --resume.");
        }
    }

    Manifest finish(Measured measured) {
        Progress progress =
                run.progress().at(pace.examples(), run.settings().train().epochs(), 0, 0);
        Weights.Saved saved = weights.save(folder, progress.run(), pace.steps(), false);
        Section figures = Section.root(ConfigValueFactory.fromMap(measured.toJson()));
        Manifest manifest = manifestOf(saved, progress, Optional.of(new Manifest.Ending(saved.digest(), figures)));
        folder.finish(manifest);
        return manifest;
    }

    private Manifest manifestOf(Weights.Saved saved, Progress progress, Optional<Manifest.Ending> ending) {
        return new Manifest(
                run.model(),
                pace.steps(),
                saved.dense(),
                saved.rows(),
                progress,
                run.settings().tree().toConfig(),
                ending);
    }
}
