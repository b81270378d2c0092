package dev.sparrow.data.internal.input;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BlockIndex;
import dev.sparrow.data.internal.csv.CsvFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Files read as one run of rows, in numbered blocks. Thread-safe. */
public final class Log implements AutoCloseable {
    public static final int BLOCK_ROWS = CsvFile.BLOCK_ROWS;

    /** Up to {@link CsvFile#BLOCK_ROWS} rows of one file. {@code firstRow} counts through all files. */
    public record Block(CsvFile file, long inFile, long firstRow) {}

    private record Start(CsvFile file, long row) {}

    private final BlockIndex index = new BlockIndex();
    private final List<CsvFile> files = new ArrayList<>();
    private final TreeMap<Long, Start> byFirstBlock = new TreeMap<>();
    private long blocks;
    private long rows;

    private Log() {}

    public static Log open(List<Path> paths) {
        var log = new Log();
        try {
            paths.forEach(log::add);
            return log;
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    public List<CsvFile> files() {
        return Collections.unmodifiableList(files);
    }

    public long rows() {
        return rows;
    }

    public long blocks() {
        return blocks;
    }

    public Block block(long number) {
        Map.Entry<Long, Start> entry = requireNonNull(byFirstBlock.floorEntry(Objects.checkIndex(number, blocks)));
        long inFile = number - entry.getKey();
        return new Block(entry.getValue().file(), inFile, entry.getValue().row() + inFile * CsvFile.BLOCK_ROWS);
    }

    /** For each file, the cell in which each of these columns stands. Columns go by name, in any order. */
    public Map<CsvFile, int[]> locate(List<String> columns) {
        Map<CsvFile, int[]> cells = new HashMap<>();
        for (CsvFile file : files) {
            Map<String, Integer> positions = new HashMap<>();
            for (int cell = 0; cell < file.columns().size(); cell++) {
                positions.put(file.columns().get(cell), cell);
            }
            cells.put(
                    file,
                    columns.stream()
                            .mapToInt(column -> {
                                Integer position = positions.get(column);
                                if (position == null) {
                                    throw noSuchColumn(file, column, "");
                                }
                                return position;
                            })
                            .toArray());
        }
        return cells;
    }

    /** {@code purpose} continues the sentence, as in " for the label". */
    public static BadInputException noSuchColumn(CsvFile file, String column, String purpose) {
        List<String> shown =
                file.columns().stream().limit(20).map(Wording::quote).toList();
        return new BadInputException(file.path() + " has no column " + Wording.quote(column) + purpose + "."
                + Wording.didYouMean(column, file.columns()) + " Its columns are " + String.join(", ", shown)
                + (file.columns().size() > shown.size() ? " and more." : "."));
    }

    @Override
    public void close() {
        try (index) {
            for (CsvFile file : files) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Path path) {
        CsvFile file = CsvFile.open(path, index);
        files.add(file);
        byFirstBlock.put(blocks, new Start(file, rows));
        blocks += file.blocks();
        rows += file.rows();
    }
}
