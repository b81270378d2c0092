package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The checkpoints of one run. Each adds the rows that changed to the segments of the one before. */
public final class Checkpoints {
    /** More saves than this are merged, so that a resume reads few files. */
    private static final int MOST_LAYERS = 8;

    private final ModelFolder folder;
    private List<Segment> rows;

    /** {@code rows} are the segments of the checkpoint that the run goes on from. */
    public Checkpoints(ModelFolder folder, List<Segment> rows) {
        this.folder = folder;
        this.rows = rows;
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

    /** Publishes a checkpoint whose segments hold only the rows that changed since the one before. Returns its manifest. */
    public Path add(Manifest changes) {
        long before = rows.stream().mapToLong(Segment::step).max().orElse(-1);
        List<Segment> all = new ArrayList<>(rows);
        all.addAll(changes.rows());
        rows = all;
        Path file = folder.checkpoint(changes.withRows(rows), before);
        int first = firstToMerge();
        if (first < rows.size()) {
            Segment merged = merge(changes, rows.subList(first, rows.size()));
            rows = new ArrayList<>(rows.subList(0, first));
            rows.add(merged);
            folder.checkpoint(changes.withRows(rows), before);
        }
        return file;
    }

    /**
     * A layer is merged only with newer ones that are together a good part of its size. So a large base is rewritten
     * no more often than that much has changed.
     */
    private int firstToMerge() {
        NavigableMap<Long, Long> layers =
                rows.stream().collect(Collectors.toMap(Segment::step, Segment::bytes, Long::sum, TreeMap::new));
        long total = rows.stream().mapToLong(Segment::bytes).sum();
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
