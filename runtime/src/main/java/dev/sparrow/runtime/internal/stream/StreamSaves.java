package dev.sparrow.runtime.internal.stream;

import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.model.internal.published.LearntBatch;
import dev.sparrow.model.internal.published.Outcome;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.model.internal.saved.StreamFolder;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.meter.StreamMeters;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * Makes a stream's saves into checkpoints, and those into versions, behind its steps. A version is always a checkpoint first, so
 * no crash takes back what has been served. For one thread.
 */
final class StreamSaves implements AutoCloseable {
    private final ModelFolder folder;
    private final Checkpoints checkpoints;
    private final Optional<Versions> versions;
    private final RecentEvents recent;
    private final StreamMeters meters;
    private Assignment assignment;
    private Optional<Background<Assignment>> underWay = Optional.empty();

    StreamSaves(Assignment first, ModelFolder folder, Optional<Versions> versions, StreamMeters meters) {
        assignment = first;
        this.folder = folder;
        this.versions = versions;
        this.meters = meters;
        checkpoints = new Checkpoints(folder);
        recent = new RecentEvents(StreamFolder.in(folder.path()), first.model().rowFormat());
        showServed();
    }

    /** Where a new start goes on from, once what is under way has ended. */
    Assignment saved() {
        underWay.ifPresent(task -> {
            try (task) {
                underWay = Optional.empty();
                assignment = task.await();
            }
        });
        return assignment;
    }

    boolean isBusy() {
        return underWay.filter(task -> !task.isDone()).isPresent();
    }

    /** Call it once the workers have loaded. */
    void goOn() {
        checkpoints.close();
        folder.dropLeftovers();
        saved().manifest().ifPresent(checkpoints::goOnFrom);
        recent.load(assignment.stepsDone());
    }

    void learnt(LearntBatch batch) {
        if (versions.isPresent()) {
            recent.add(batch);
        }
    }

    List<LearntBatch> recentEvents() {
        return recent.batches();
    }

    /** {@code sync} makes all else durable that the manifest counts on. With events to judge it by, the checkpoint is published too. */
    void add(Manifest changes, Runnable sync, List<LearntBatch> latest, boolean publishes) {
        Assignment before = saved();
        boolean savesEvents = recent.takeStaleness();
        start(() -> {
            sync.run();
            if (savesEvents) {
                recent.save(latest);
            }
            Path file = checkpoints.add(changes);
            if (publishes) {
                publish(file, latest, savesEvents);
            }
            return before.from(file, changes, Assignment.Task.TRAIN);
        });
    }

    /** Publishes the last checkpoint. */
    void publish() {
        Assignment last = saved();
        List<LearntBatch> latest = recent.batches();
        start(() -> {
            publish(last.manifest().orElseThrow(), latest, false);
            return last;
        });
    }

    boolean lacksFirstVersion() {
        return versions.filter(all -> all.current().isEmpty()).isPresent();
    }

    void holdBack(long step, String reason) {
        saved();
        versions.ifPresent(all -> all.holdBack(step, reason));
        showServed();
    }

    /** Makes the last checkpoint a finished model. */
    Manifest finish(RunFigures measured) {
        Manifest last = Manifest.read(saved().manifest().orElseThrow());
        Manifest finished = checkpoints.finish(
                new Manifest(
                        last.model(),
                        last.step(),
                        last.dense(),
                        List.of(),
                        last.progress(),
                        last.settings(),
                        Optional.empty()),
                measured);
        folder.dropAllBut(finished);
        return finished;
    }

    /** A checkpoint that has been written is still published. */
    @Override
    public void close() {
        try (checkpoints) {
            saved();
        }
    }

    private void start(Callable<Assignment> task) {
        underWay = Optional.of(new Background<>("sparrow-publish", task));
    }

    private void publish(Path manifest, List<LearntBatch> latest, boolean eventsAreSaved) {
        if (versions.isEmpty()) {
            return;
        }
        switch (versions.get().publish(manifest, latest)) {
            case Outcome.Published published -> meters.published(published.bytes());
            case Outcome.HeldBack _ when !eventsAreSaved -> recent.save(latest);
            default -> {}
        }
        showServed();
    }

    private void showServed() {
        versions.flatMap(Versions::current)
                .ifPresent(served -> meters.serves(served.step(), served.heldBackVersions()));
    }
}
