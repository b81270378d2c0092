package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.cpu.Background;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The saves of one run. Each adds the rows that changed to the segments of the one before, and so does the finished model. Layers are
 * merged on another thread, and a later save names the result. For one thread at a time.
 */
public final class Checkpoints implements AutoCloseable {
    /** Merges the segments from {@code first} up to {@code end}. */
    private record Merge(int first, int end, Background<Segment> result) {}

    /** More saves than this are merged, so that a resume reads few files. */
    private static final int MOST_LAYERS = 8;

    /** A version that was published longer ago than so many saves is followed by a whole new base. */
    private static final int MOST_ANCESTORS = 64;

    private final ModelFolder folder;
    private List<Segment> rows = List.of();
    private List<Ancestor> ancestors = List.of();
    private long step = -1;
    private @Nullable Merge merge;

    public Checkpoints(ModelFolder folder) {
        this.folder = folder;
    }

    /** The newest checkpoint that is whole, after reading all of it. Says why it passes over any other. */
    public static Optional<Path> lastWhole(ModelFolder folder, Consumer<String> note) {
        List<Path> checkpoints = folder.files().checkpoints();
        for (Path file : checkpoints) {
            try (var saved = SavedModel.openManifest(folder.path(), file)) {
                saved.verify();
                return Optional.of(file);
            } catch (BadInputException e) {
                if (Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                note.accept("The checkpoint of step " + ModelFiles.stepOf(file)
                        + " cannot be used, so an earlier one is tried. " + e.getMessage());
            }
        }
        if (!checkpoints.isEmpty()) {
            throw new BadInputException("No checkpoint in " + folder.path()
                    + " is whole, so the run cannot go on. To start over, delete its checkpoint-*.manifest files.");
        }
        return Optional.empty();
    }

    /** The checkpoint of this step, after reading all of it. */
    public static Path whole(ModelFolder folder, long step) {
        List<Path> checkpoints = folder.files().checkpoints();
        Path file = checkpoints.stream()
                .filter(each -> ModelFiles.stepOf(each) == step)
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        folder.path() + " has no checkpoint of step " + step + ". It has those of the steps "
                                + checkpoints.stream().map(ModelFiles::stepOf).toList() + "."));
        try (var saved = SavedModel.openManifest(folder.path(), file)) {
            saved.verify();
            return file;
        }
    }

    /** The manifest may be an earlier one of the run, or lie in another folder. */
    public void goOnFrom(Path file) {
        close();
        Manifest manifest = Manifest.read(file);
        rows = manifest.rows();
        step = manifest.step();
        ancestors = manifest.ancestors();
        descendFrom(manifest);
        folder.borrow(file.resolveSibling(""), rows);
    }

    /** Publishes a checkpoint whose segments hold only the rows that changed since the one before. Returns its manifest. */
    public Path add(Manifest changes) {
        long before = step;
        step = changes.step();
        rows = Stream.concat(rows.stream(), changes.rows().stream()).toList();
        Path file = folder.checkpoint(changes.withRows(rows, ancestors), before);
        startMergeIfDue(changes);
        // Merges fall behind if saves are very frequent, or if every start of the run is short.
        if (merge != null && (merge.result().isDone() || layers().size() > 2 * MOST_LAYERS)) {
            endMerge(merge);
            folder.checkpoint(changes.withRows(rows, ancestors), before);
            startMergeIfDue(changes);
        }
        descendFrom(changes);
        return file;
    }

    /**
     * Reads the model back with these last changes, for its digest, and publishes it. It is rewritten only if most of its rows are
     * outdated. The checkpoints are left to {@link ModelFolder#dropAllBut}, since a node may still be scoring from their files.
     */
    public Manifest finish(Manifest changes, RunFigures measured) {
        if (merge != null && merge.result().isDone()) {
            endMerge(merge);
        }
        close();
        Manifest whole = changes.withRows(
                Stream.concat(rows.stream(), changes.rows().stream()).toList());
        long neededBytes;
        try (var saved = new SavedModel(folder.path(), folder.files().finished(), whole)) {
            saved.includeWaitingIds();
            saved.verify();
            whole = whole.with(new Manifest.Ending(saved.digest(), measured));
            neededBytes = saved.rowBytes();
        }
        if (!rows.isEmpty() && whole.rows().size() > 1 && bytesOf(whole.rows()) > 2 * neededBytes) {
            whole = whole.withRows(List.of(merge(whole, whole.rows())));
        }
        folder.finish(whole);
        return whole;
    }

    /** Gives up a merge that is under way. */
    @Override
    public void close() {
        if (merge != null) {
            merge.result().close();
            merge = null;
        }
    }

    private void descendFrom(Manifest save) {
        ancestors = Stream.concat(
                        ancestors.stream(), Stream.of(new Ancestor(save.dense().file(), rows.size())))
                .skip(Math.max(0, ancestors.size() + 1 - MOST_ANCESTORS))
                .toList();
    }

    private void startMergeIfDue(Manifest manifest) {
        int first = firstToMerge();
        if (merge == null && first < rows.size()) {
            List<Segment> segments = rows.subList(first, rows.size());
            merge = new Merge(first, rows.size(), new Background<>("sparrow-merge", () -> merge(manifest, segments)));
        }
    }

    private void endMerge(Merge ending) {
        try {
            List<Segment> fewer = new ArrayList<>(rows.subList(0, ending.first()));
            fewer.add(ending.result().await());
            fewer.addAll(rows.subList(ending.end(), rows.size()));
            rows = fewer;
            ancestors = ancestors.stream()
                    .map(ancestor -> ancestor.afterMerge(ending.first(), ending.end()))
                    .toList();
        } finally {
            close();
        }
    }

    /** The bytes of each step's segments. */
    private NavigableMap<Long, Long> layers() {
        return rows.stream().collect(Collectors.toMap(Segment::step, Segment::bytes, Long::sum, TreeMap::new));
    }

    private static long bytesOf(List<Segment> segments) {
        return segments.stream().mapToLong(Segment::bytes).sum();
    }

    /**
     * A layer is merged only with newer ones that are together a good part of its size. So a large base is rewritten
     * no more often than that much has changed.
     */
    private int firstToMerge() {
        NavigableMap<Long, Long> layers = layers();
        long total = bytesOf(rows);
        if (layers.size() > 2 && total > 4 * layers.firstEntry().getValue()) {
            return 0;
        }
        if (layers.size() <= MOST_LAYERS) {
            return rows.size();
        }
        long bytes = layers.pollLastEntry().getValue();
        do {
            bytes += layers.pollLastEntry().getValue();
        } while (!layers.isEmpty() && layers.lastEntry().getValue() <= 2 * bytes);
        return (int) rows.stream()
                .filter(segment -> layers.containsKey(segment.step()))
                .count();
    }

    /** The old segments stay until the new one has been read back. */
    private Segment merge(Manifest manifest, List<Segment> segments) {
        var written = new WeightsDigest();
        Segment merged = folder.write(manifest.progress().run(), manifest.step(), writer -> {
            try (var source = new MergedRows(folder.path(), manifest.model(), segments)) {
                while (source.next()) {
                    source.block().keepAlive(manifest.turns(), true);
                    writer.writeRows(source.block());
                    written.addRows(source.block());
                }
            }
        });
        var read = new WeightsDigest();
        try (var back = new MergedRows(folder.path(), manifest.model(), List.of(merged))) {
            while (back.next()) {
                read.addRows(back.block());
            }
        }
        if (!read.hex().equals(written.hex())) {
            throw Damage.in(folder.path().resolve(merged.file()), "it does not hold what was just written to it");
        }
        return merged;
    }
}
