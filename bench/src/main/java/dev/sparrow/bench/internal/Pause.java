package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Trains with one checkpoint, and times the steps around it. */
final class Pause implements TrainingListener {
    /**
     * @param pauseSeconds the gap between steps in which the snapshot was taken, and the longest other one up to the manifest
     * @param writeSeconds from the snapshot to the manifest
     */
    record Result(
            double pauseSeconds,
            double writeSeconds,
            long bytes,
            double stepsPerSecondBefore,
            double stepsPerSecondBeside) {}

    private final ModelFiles files;
    private final List<Long> stepEnds = new ArrayList<>();
    private int published;
    private long bytes;

    private Pause(Path model) {
        files = new ModelFiles(model);
    }

    /** The model goes beside the settings. */
    static Result measure(Path log, Path settings, int step) {
        Path model = settings.resolveSibling("model");
        var run = new Pause(model);
        new TrainingRun(
                        Overrides.NONE.withFile(settings).with("train.checkpoint-every", String.valueOf(step)),
                        RunFiles.of(log),
                        Optional.empty(),
                        false,
                        Optional.empty(),
                        run,
                        () -> false,
                        Instruments.NONE)
                .run(model);
        if (run.published == 0) {
            throw new IllegalStateException("Training ended before its checkpoint was written.");
        }
        double write = run.seconds(step, run.published);
        return new Result(
                run.seconds(step, step + 1)
                        + IntStream.range(step + 1, run.published)
                                .mapToDouble(from -> run.seconds(from, from + 1))
                                .max()
                                .orElse(0),
                write,
                run.bytes,
                (double) (step - step / 2) / run.seconds(step / 2, step),
                (run.published - step) / write);
    }

    @Override
    public void progress(long examplesDone, long examplesInAll, double loss) {
        stepEnds.add(System.nanoTime());
        if (published == 0 && !files.checkpoints().isEmpty()) {
            published = stepEnds.size();
            bytes = Manifest.read(files.checkpoints().getFirst()).bytes();
        }
    }

    private double seconds(int fromStep, int toStep) {
        return (double) (stepEnds.get(toStep - 1) - stepEnds.get(fromStep - 1)) / 1e9;
    }
}
