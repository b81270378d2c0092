package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.embedding.internal.batch.RowBlock;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a saved model or a checkpoint in bounded memory: the dense weights, and then the rows, once from front to back or in place. */
public final class SavedModel implements AutoCloseable {
    private final Path file;
    private final Manifest manifest;
    private final Arena arena = Arena.ofShared();
    private final Buffer dense;
    private WantedRows wanted = WantedRows.ALL;
    private final MergedRows rows;
    private final WeightsDigest digest = new WeightsDigest();
    private final long[] writtenRows;
    private final Optional<Buffer> events;
    private long rowBytes;
    private boolean givesWaitingIds;
    private boolean hasOffsets;

    /** {@code file} is where the manifest is, or is about to be. */
    SavedModel(Path folder, Path file, Manifest manifest) {

        this.file = file;
        this.manifest = manifest;
        try {
            try (var reader = new SegmentReader(folder, manifest.model(), manifest.dense())) {
                dense = reader.readDense(bytes -> Buffer.of(arena.allocate(bytes, Long.BYTES)));
            } catch (IOException e) {
                throw Wording.cannot("read", file, e);
            }
            events = manifest.progress().events().map(known -> known.file().map(folder, arena));
            rows = new MergedRows(folder, manifest.model(), manifest.rows());
        } catch (RuntimeException e) {
            arena.close();
            throw e;
        }
        digest.addDense(manifest.model(), dense);
        writtenRows = new long[manifest.model().tables().size()];
    }

    /** For scoring: the finished model in the folder or, if there is none, the latest checkpoint. Its outputs take in their offsets. */
    public static SavedModel open(Path folder) {
        var files = new ModelFiles(folder);
        return (Files.exists(files.finished()) ? open(folder, files::finished) : openLatest(folder)).withOffsets();
    }

    /** For scoring, as {@link #open}: the model of a manifest that has been read from this file. */
    public static SavedModel open(Path file, Manifest manifest) {
        return new SavedModel(file.resolveSibling(""), file, manifest).withOffsets();
    }

    /** Likewise, but with no rows, so that its {@link #digest} is that of all else. */
    public static SavedModel openDense(Path file, Manifest manifest) {
        return open(file, manifest.withRows(List.of()));
    }

    /** The latest checkpoint of a live or killed run or, if there is none, the finished model. */
    public static SavedModel openLatest(Path folder) {
        var files = new ModelFiles(folder);
        return open(folder, () -> files.checkpoints().stream().findFirst().orElse(files.finished()));
    }

    public static SavedModel openManifest(Path folder, Path manifest) {
        return new SavedModel(folder, manifest, Manifest.read(manifest));
    }

    /** For one process of a run. Unless it wants all, {@link #digest} and {@link #writtenRows} are only of what it has read. */
    public static SavedModel openPart(Path manifest, WantedRows wanted) {
        SavedModel saved = openManifest(manifest.resolveSibling(""), manifest);
        saved.restrictTo(wanted);
        return saved;
    }

    /** Call it before the first rows. */
    public void restrictTo(WantedRows part) {
        wanted = part;
        rows.restrictTo(part);
    }

    /** Any row, with no pass over the others. It lasts until {@link #close}. */
    public SavedRows inPlace() {
        return new SavedRows(manifest.model(), manifest.turns(), rows.readers(), arena);
    }

    public Manifest manifest() {
        return manifest;
    }

    /** The dense weights and then their optimizer state, or else an embedded runtime's caller's bytes. The buffer lives until {@link #close}. */
    public Buffer dense() {
        return dense;
    }

    /** The file of events, if the model has learnt from one. It lives until {@link #close}. */
    public Optional<Buffer> events() {
        return events;
    }

    /** Changes what {@link #dense} gives, and so every score. The digest stays that of the files. */
    public void shiftOutputs(List<Double> amounts) {
        manifest.model().weights().shiftOutputs(dense, amounts);
    }

    /** From here on, blocks also hold the ids that wait for their min-count, which only training needs. */
    public void includeWaitingIds() {
        givesWaitingIds = true;
    }

    /** The same model, with its rows still to read. */
    public SavedModel again() {
        var same = new SavedModel(file.resolveSibling(""), file, manifest);
        return hasOffsets ? same.withOffsets() : same;
    }

    /** For each table, the rows that {@link #nextRows} gives in all. It reads the files once more. */
    public long[] countRows() {
        try (SavedModel again = again()) {
            again.restrictTo(wanted);
            again.verify();
            return again.writtenRows;
        }
    }

    /** Moves to the next block of rows. At the end it checks the whole model, and returns false. */
    public boolean nextRows() {
        while (rows.next()) {
            rows.block().keepAlive(manifest.turns(), givesWaitingIds);
            if (rows.block().count() == 0) {
                continue;
            }
            digest.addRows(rows.block());

            writtenRows[rows.block().slice().index()] += rows.block().count();
            rowBytes += rows.block().rows().bytes()
                    + rows.block().records().bytes()
                    + rows.block().owners().bytes();
            return true;
        }
        if (wanted.isAll()
                && manifest.ending()
                        .filter(ending -> !ending.digest().equals(digest.hex()))
                        .isPresent()) {
            throw Damage.in(file, "its segments do not hold the weights that it describes");
        }
        return false;
    }

    /** The current rows, whole and with their optimizer state. */
    public RowBlock rows() {
        return rows.block();
    }

    /** Reads all that is left, for the sake of the checks, the digest and the counts. */
    public void verify() {
        boolean more = true;
        while (more) {
            more = nextRows();
        }
    }

    /** Of what has been read so far. */
    public String digest() {
        return digest.hex();
    }

    /** What the rows that have been read would take in one segment. */
    long rowBytes() {
        return rowBytes;
    }

    public long writtenRows(int table) {
        return writtenRows[table];
    }

    @Override
    public void close() {
        try (arena) {
            rows.close();
        }
    }

    private SavedModel withOffsets() {
        shiftOutputs(manifest.model().schema().targets().offsets());
        hasOffsets = true;
        return this;
    }

    /** A live run may drop a file between the look at the folder and the read. Then the folder has a newer manifest. */
    private static SavedModel open(Path folder, Supplier<Path> choice) {
        for (int attempt = 1; ; attempt++) {
            Path file = choice.get();
            try {
                return openManifest(folder, file);
            } catch (BadInputException e) {
                if (!(e.getCause() instanceof NoSuchFileException) || attempt == 3) {
                    throw Files.exists(file) ? e : notAModel(folder);
                }
            }
        }
    }

    private static BadInputException notAModel(Path folder) {
        if (Files.isRegularFile(folder)) {
            return new BadInputException(
                    folder + " is a file, such as an export. Give the folder that train wrote with --out.");
        }
        return new BadInputException(folder
                + (Files.exists(folder)
                        ? " is not a model: it has no " + ModelFiles.FINISHED + " and no checkpoint"
                        : " does not exist")
                + ". Give the folder that train wrote with --out.");
    }
}
