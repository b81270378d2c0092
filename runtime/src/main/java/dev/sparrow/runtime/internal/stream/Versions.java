package dev.sparrow.runtime.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.PublishSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.published.LearntBatch;
import dev.sparrow.model.internal.published.Outcome;
import dev.sparrow.model.internal.published.PublishedManifest;
import dev.sparrow.model.internal.published.Publisher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Offers a run's saves to its published folder, and says what became of them. For one thread at a time. */
public final class Versions implements AutoCloseable {
    private final Path folder;
    private final Publisher publisher;
    private final Consumer<String> note;

    public Versions(Path folder, PublishSettings settings, Consumer<String> note) {
        this.folder = folder;
        this.note = note;
        publisher = new Publisher(folder, settings.bits(), note);
    }

    /** Refuses folders of which one lies in another, since each is taken to hold only its own files. */
    public static void requireApart(Map<String, Path> byFlag) {
        byFlag.forEach((inner, path) -> byFlag.forEach((outer, folder) -> {
            if (!inner.equals(outer) && real(path).startsWith(real(folder))) {
                throw new BadInputException(
                        inner + " is " + path + ", which lies in " + outer + ". Give each a folder of its own.");
            }
        }));
    }

    public Outcome publish(Path manifest, List<LearntBatch> recent) {
        Outcome outcome = publisher.publish(manifest, recent);
        switch (outcome) {
            case Outcome.Published(long step, String digest, long bytes, boolean isBase) ->
                note.accept("Published step " + Wording.count(step) + " in " + folder + " as the version " + digest
                        + ": a " + (isBase ? "base" : "delta") + " of " + Wording.bytes((double) bytes) + ".");
            case Outcome.HeldBack(long step, String reason) -> noteHeldBack(step, reason);
            case Outcome.Unchanged _ -> {}
        }
        return outcome;
    }

    void holdBack(long step, String reason) {
        publisher.holdBack(step, reason);
        noteHeldBack(step, reason);
    }

    Optional<PublishedManifest> current() {
        return publisher.current();
    }

    @Override
    public void close() {
        publisher.close();
    }

    private void noteHeldBack(long step, String reason) {
        note.accept("Warning: the version of step " + Wording.count(step) + " is held back: " + reason + "."
                + current()
                        .map(served -> " That of step " + Wording.count(served.step()) + " stays.")
                        .orElse(""));
    }

    /** With no link in the part of it that exists. */
    private static Path real(Path path) {
        Path whole = path.toAbsolutePath().normalize();
        try {
            return Files.exists(whole)
                    ? whole.toRealPath()
                    : real(requireNonNull(whole.getParent())).resolve(FileIo.nameOf(whole));
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }
}
