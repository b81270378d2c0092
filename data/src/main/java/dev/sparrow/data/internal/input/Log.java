package dev.sparrow.data.internal.input;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BlockIndex;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.OpenFiles;
import dev.sparrow.data.internal.csv.Original;
import dev.sparrow.data.internal.csv.ReadOptions;
import dev.sparrow.data.internal.source.Parts;
import dev.sparrow.data.internal.source.Sources;
import dev.sparrow.data.internal.spelling.LogSpellings;
import dev.sparrow.engine.internal.batch.Ascending;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Files read as one run of rows, in numbered blocks. Thread-safe once it is open and, if at all, screened. */
public final class Log implements AutoCloseable {
    public static final int BLOCK_ROWS = CsvFile.BLOCK_ROWS;

    private static final int MOST_NOTES = 5;

    private final BlockIndex index;
    private final OpenFiles openFiles = new OpenFiles();
    private final FileSettings settings;
    private final List<CsvFile> files = new ArrayList<>();
    private final LogSpellings spellings;
    private final List<String> notes = new ArrayList<>();
    private final List<LogPart> parts = new ArrayList<>();
    private Optional<SkippedRows> skipped = Optional.empty();
    private final List<Long> blocksByPath = new ArrayList<>();
    private long blocks;
    private long rows;

    Log(BlockIndex index, FileSettings settings) {
        this.index = index;
        this.settings = settings;
        spellings = new LogSpellings(settings);
    }

    public static Log open(List<Path> paths) {
        return open(paths, ReadOptions.NONE);
    }

    /** A folder stands for its parts. */
    public static Log open(List<Path> paths, ReadOptions options) {
        var log = new Log(new BlockIndex(FileIo.anonymous()), options.files());
        try {
            paths.forEach(path -> log.addAll(path, options));
            return log;
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    public List<CsvFile> files() {
        return Collections.unmodifiableList(files);
    }

    double negativeSampleRate() {
        return settings.negativeSampleRate();
    }

    /** How many blocks each of the paths that it was opened with has. */
    public List<Long> blocksByPath() {
        return List.copyOf(blocksByPath);
    }

    public LogSpellings spellings() {
        return spellings;
    }

    /** Bad rows count too, skipped or not. */
    public long rows() {
        return rows;
    }

    /** Bad rows and copies count too. */
    public long rowsOfFirstPath() {
        long next = blocksByPath.getFirst();
        return next < blocks ? partOf(next).firstRow() : rows;
    }

    public long blocks() {
        return blocks;
    }

    /** How many of {@link #rows} a {@link Screening} left out. */
    public long skippedRows() {
        return skipped.map(SkippedRows::count).orElse(0L);
    }

    /** How many of {@link #rows} were left out as copies of others. */
    public long copies() {
        return skipped.map(SkippedRows::copies).orElse(0L);
    }

    /** The rows that are neither bad nor copies. */
    public long usedRows() {
        return rows - skippedRows() - copies();
    }

    /** The last part that starts at or before the block, since one with no rows starts where the next does. */
    public LogPart partOf(long block) {
        Objects.checkIndex(block, blocks);
        return parts.get(Ascending.lastNotAbove(
                parts, parts.size(), (all, i) -> all.get(i).firstBlock(), block));
    }

    /** What a user should hear of how the files are read for this schema. */
    public List<String> notes(Schema schema) {
        List<String> numbers = schema.columns().stream()
                .filter(Column.Numeric.class::isInstance)
                .map(Column::name)
                .toList();
        List<String> all =
                Stream.concat(notes.stream(), spellings.notes(numbers)).toList();
        List<String> shown = new ArrayList<>(all.subList(0, Math.min(all.size(), MOST_NOTES)));
        if (all.size() > shown.size()) {
            shown.add("There are " + Wording.count(all.size() - shown.size()) + " more such notes on the files.");
        }
        skipped.flatMap(rowsLeftOut -> rowsLeftOut.note(rows)).ifPresent(shown::add);
        return shown;
    }

    /** Refuses a file that has been overwritten, even if no block of it is read again. */
    public void requireUnchanged() {
        files.forEach(file -> file.original().ifPresent(Original::requireUnchanged));
    }

    /** For each file, the cell in which each of these columns stands. Columns go by name, in any order. */
    public List<int[]> locate(List<String> columns) {
        return files.stream().map(file -> locate(file, columns)).toList();
    }

    /** {@code purpose} continues the sentence, as in " for the label". */
    public static BadInputException noSuchColumn(CsvFile file, String column, String purpose) {
        return new BadInputException(file.path() + " has no column " + Wording.quote(column) + purpose + "."
                + Wording.didYouMean(column, file.columns()) + " Its columns are " + Wording.some(file.columns())
                + ".");
    }

    @Override
    public void close() {
        try (index;
                openFiles) {
            if (skipped.isPresent()) {
                skipped.get().channel().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    OpenFiles openFiles() {
        return openFiles;
    }

    BlockIndex index() {
        return index;
    }

    Optional<SkippedRows> skipped() {
        return skipped;
    }

    /** Fills the mask with the bad rows and the copies that are left out of this block. */
    public void findSkipped(long block, RowMask mask) {
        if (skipped.isPresent()) {
            mask.read(skipped.get().channel(), block);
        } else {
            mask.clear();
        }
    }

    void skip(SkippedRows bad) {
        skipped = Optional.of(bad);
    }

    void add(CsvFile file) {
        files.add(file);
        spellings.add(file);
        parts.add(new LogPart(file, parts.size(), blocks, rows));
        blocks += file.blocks();
        rows += file.rows();
    }

    /** Jobs that write parts leave empty ones too. */
    private void addAll(Path path, ReadOptions options) {
        int before = files.size();
        long blocksBefore = blocks;
        boolean isFolder = Files.isDirectory(path);
        for (Path part : isFolder ? Parts.of(path) : List.of(path)) {
            Sources.open(
                            part,
                            files.isEmpty() ? options : options.after(files.getFirst()),
                            index,
                            openFiles,
                            notes::add)
                    .ifPresent(this::add);
        }
        blocksByPath.add(blocks - blocksBefore);
        if (files.size() == before) {
            throw new BadInputException(path
                    + (isFolder
                            ? " holds no file with data. Names that start with a dot or an underscore are passed over."
                            : " is empty. It needs a line for each example."));
        }
    }

    private static int[] locate(CsvFile file, List<String> columns) {
        Map<String, Integer> positions = new HashMap<>();
        IntStream.range(0, file.columns().size())
                .forEach(cell -> positions.put(file.columns().get(cell), cell));
        return columns.stream()
                .mapToInt(column -> {
                    Integer position = positions.get(column);
                    if (position == null) {
                        throw noSuchColumn(file, column, "");
                    }
                    return position;
                })
                .toArray();
    }
}
