package dev.sparrow.model.internal.published;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.kernel.Quantizer;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportWriter;
import dev.sparrow.model.internal.export.Layer;
import dev.sparrow.model.internal.export.LayerKind;
import dev.sparrow.model.internal.retrieval.IndexBuilder;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.saved.Damage;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.MergedRows;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.Segment;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns the saves of a training run into the versions of a published folder. A version counts once the manifest names
 * it, so a kill at any moment leaves the one before. For one thread.
 */
public final class Publisher implements AutoCloseable {
    private final Path path;
    private final int bits;
    private final Consumer<String> note;
    private PublisherFolder folder;

    /** It scores as the current version does. It is empty if there is none, or that is damaged. */
    private final LayerStack stack;

    private ManifestFile manifest = ManifestFile.EMPTY;

    /** Those of the version before, which a scorer on another host of a shared disk may still be reading. */
    private List<LayerName> previousLayers = List.of();

    /** False while the manifest on the disk may name files that {@link #manifest} does not. */
    private boolean knowsManifest;

    /** Makes or takes over the folder, and clears what a killed publisher has left. */
    public Publisher(Path folder, int bits, Consumer<String> note) {
        Exports.requireWidth("publish.bits", bits);
        path = folder;
        this.bits = bits;
        this.note = note;
        stack = new LayerStack(folder);
        this.folder = new PublisherFolder(folder);
        takeOver();
    }

    /**
     * Makes a save the current version, unless it is unfit to serve.
     *
     * @param manifestFile that of a checkpoint or a finished model, whose files stay during the call
     * @param recent its latest steps, if it follows a stream
     */
    public Outcome publish(Path manifestFile, List<LearntBatch> recent) {
        Manifest saved = Manifest.read(manifestFile);
        saved.model().requireNetwork(manifestFile);
        retakeIfLost();
        unlessDamaged(() -> {
            stack.layers().forEach(PublishedLayer::requireFiles);
            manifest.current()
                    .ifPresent(version -> stack.takeMerges(version.source().turns()));
        });
        try (var dense = SavedModel.openDense(manifestFile, saved)) {
            Source source = Source.of(saved, dense);
            if (usable().filter(version -> version.source().equals(source)).isPresent()) {
                return new Outcome.Unchanged();
            }
            if (!dense.dense().floats(0, saved.model().weights().count()).holdsFiniteFloats()) {
                return holdBack(saved.step(), "with its offset, a bias is not finite", Optional.empty());
            }
            Optional<List<Segment>> changes = usable().map(ManifestFile.Version::source)
                    .filter(before -> before.canBeFollowedBy(source)
                            && saved.model().retrieval().isEmpty())
                    .flatMap(before -> saved.segmentsSince(before.save()));
            PublishedLayer layer;
            try {
                layer = changes.isPresent()
                        ? writeDelta(manifestFile, dense, source, changes.get())
                        : writeBase(manifestFile, saved);
            } catch (BadInputException e) {
                if (e.getCause() instanceof Quantizer.UnfitRowException) {
                    return holdBack(
                            saved.step(),
                            "a row holds a value that " + bits
                                    + " bits cannot keep. Lower the learning-rate, or raise publish.bits",
                            Optional.empty());
                }
                throw e;
            }
            return offer(layer, changes.isEmpty(), source, new QualityGate(recent, saved.negativeSampleRate()));
        }
    }

    /** Counts a version that training could not even save. */
    public void holdBack(long step, String reason) {
        retakeIfLost();
        holdBack(step, reason, Optional.empty());
    }

    /** Empty while there is no version. */
    public Optional<PublishedManifest> current() {
        return manifest.summary();
    }

    /** For tests, whose layers should not depend on timing. */
    void awaitMerges() {
        unlessDamaged(stack::awaitMerges);
    }

    /** Gives up the merges that are under way, and leaves only the current version's files. */
    @Override
    public void close() {
        try (PublisherFolder _ = folder) {
            stack.close();
            previousLayers = List.of();
            dropUnused();
            knowsManifest = false;
        }
    }

    /** A failure unlocks the folder. */
    private void takeOver() {
        try {
            if (!PublishedFolder.isAt(path)) {
                commit(ManifestFile.EMPTY);
            }
            unlessDamaged(() -> {
                manifest = ManifestFile.read(path);
                knowsManifest = true;
                manifest.current().ifPresent(stack::load);
            });
            dropUnused();
        } catch (RuntimeException | Error e) {
            try (PublisherFolder _ = folder) {
                stack.close();
            }
            throw e;
        }
    }

    /** Starts afresh if the folder has been deleted, since another run may have used it meanwhile, or be using it now. */
    private void retakeIfLost() {
        if (!folder.isLocked()) {
            close();
            manifest = ManifestFile.EMPTY;
            folder = new PublisherFolder(path);
            takeOver();
            note.accept(path + " or its lock was deleted or replaced. This run has locked it again.");
        }
    }

    /** Damage costs the layers, and not the run, since the next save has all that a new base needs. */
    private void unlessDamaged(Runnable use) {
        try {
            use.run();
        } catch (BadInputException e) {
            boolean isOutOfReach =
                    e.getCause() instanceof IOException && !(e.getCause() instanceof NoSuchFileException);
            if (isOutOfReach || (!knowsManifest && Damage.isOfUnknownVersion(e))) {
                throw e;
            }
            stack.close();
            note.accept(e.getMessage() + " The next version will be a whole new base.");
        }
    }

    /** The current version, if a new one can build on it. */
    private Optional<ManifestFile.Version> usable() {
        return manifest.current()
                .filter(version -> knowsManifest
                        && version.bits() == bits
                        && !stack.layers().isEmpty());
    }

    private PublishedLayer writeDelta(Path manifestFile, SavedModel dense, Source source, List<Segment> segments) {
        try (var changes =
                new MergedRows(manifestFile.resolveSibling(""), dense.manifest().model(), segments)) {
            return DeltaWriter.write(
                    LayerName.newFile(path, LayerKind.DELTA),
                    stack.layers(),
                    usable().orElseThrow().source(),
                    source,
                    dense,
                    changes);
        }
    }

    private PublishedLayer writeBase(Path manifestFile, Manifest saved) {
        try (var model = SavedModel.open(manifestFile, saved)) {
            return RetrievalModel.withAttachments(
                    model,
                    manifestFile,
                    IndexBuilder.usual(note),
                    attachments -> PublishedLayer.write(
                            LayerName.newFile(path, LayerKind.EXPORT),
                            Optional.empty(),
                            saved.turns(),
                            (file, ledger) -> ExportWriter.write(model, bits, attachments, file, ledger::putAll)));
        }
    }

    private Outcome offer(PublishedLayer layer, boolean isBase, Source source, QualityGate gate) {
        Layer rows = layer.rows();
        List<PublishedLayer> layers = new ArrayList<>(isBase ? List.of() : stack.layers());
        layers.add(layer);
        boolean isKept = false;
        try {
            Optional<ManifestFile.Version> same = usable().filter(version -> isSame(version, source, rows));
            Optional<String> objection = same.isPresent() ? Optional.empty() : judge(layers, source, gate);
            if (objection.isPresent()) {
                return holdBack(rows.step(), objection.get(), Optional.of(source.run()));
            }
            // The same weights from another save are written all the same, so that deltas can go on from that save.
            commit(manifest.with(new ManifestFile.Version(
                    rows.step(),
                    rows.digest(),
                    same.map(ManifestFile.Version::publishedAtMillis).orElseGet(System::currentTimeMillis),
                    bits,
                    layers.stream().map(PublishedLayer::name).toList(),
                    source)));
            stack.push(layer, isBase);
            isKept = true;
            stack.startMergeIfDue(source.turns());
            dropUnused();
            return same.isPresent()
                    ? new Outcome.Unchanged()
                    : new Outcome.Published(rows.step(), rows.digest(), rows.size(), isBase);
        } finally {
            if (!isKept) {
                layer.close();
            }
        }
    }

    private static boolean isSame(ManifestFile.Version version, Source source, Layer rows) {
        return version.step() == rows.step()
                && version.weightsDigest().equals(rows.digest())
                && version.source().model().equals(source.model())
                && version.source().offsets().equals(source.offsets());
    }

    private Optional<String> judge(List<PublishedLayer> layers, Source source, QualityGate gate) {
        boolean isSuspect = manifest.suspectRun().equals(Optional.of(source.run()));
        try (var offered = exportOf(layers)) {
            if (stack.layers().isEmpty()) {
                return gate.objection(offered, Optional.empty(), isSuspect);
            }
            try (var served = exportOf(stack.layers())) {
                return gate.objection(offered, Optional.of(served), isSuspect);
            }
        }
    }

    private static ExportFile exportOf(List<PublishedLayer> layers) {
        return new ExportFile(layers.stream().map(PublishedLayer::rows).toList());
    }

    private Outcome holdBack(long step, String reason, Optional<String> suspectRun) {
        commit(manifest.withHeldBack("Step " + Wording.count(step) + ": " + reason, suspectRun));
        dropUnused();
        return new Outcome.HeldBack(step, reason);
    }

    private void commit(ManifestFile next) {
        if (!folder.isLocked()) {
            throw new BadInputException(
                    path + " or its lock was deleted or replaced while a version was being written.");
        }
        // Should the last sync fail, the manifest may be there all the same.
        knowsManifest = false;
        next.write(path);
        knowsManifest = true;
        previousLayers = manifest.layers();
        manifest = next;
    }

    private void dropUnused() {
        if (knowsManifest && folder.isLocked()) {
            folder.keepOnly(Stream.concat(
                            Stream.concat(manifest.layers().stream(), previousLayers.stream())
                                    .map(LayerName::file),
                            stack.files())
                    .collect(Collectors.toSet()));
        }
    }
}
