package dev.sparrow.data.internal.spelling;

import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.KnownSpelling;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the columns of one file show of their spelling: in a sample at first, and in all rows once that is asked for. Thread-safe. */
final class FileEvidence {
    private static final int SAMPLE_CELLS = 1 << 17;
    private static final int MOST_BLOCKS = 32;

    private final CsvFile file;
    private final List<Evidence> sample;
    private volatile List<Evidence> columns;
    private boolean isWhole;

    FileEvidence(CsvFile file) {
        this.file = file;
        long blocks = Math.min(
                file.blocks(), Math.clamp(SAMPLE_CELLS / file.columns().size() / CsvFile.BLOCK_ROWS, 1, MOST_BLOCKS));
        sample = read(blocks);
        columns = sample;
        isWhole = blocks == file.blocks();
    }

    CsvFile file() {
        return file;
    }

    Evidence sampled(int cell) {
        return sample.get(cell);
    }

    /** From all the rows that have been read so far. */
    Evidence column(int cell) {
        return columns.get(cell);
    }

    synchronized void readWhole() {
        if (!isWhole) {
            columns = read(file.blocks());
            isWhole = true;
        }
    }

    boolean isTypedNumber(int cell) {
        return file.layout().typedFractions().contains(cell);
    }

    /** That of the column's own cells, or else the one that the other columns clearly show. */
    Optional<NumberSpelling> mark(int cell) {
        return column(cell)
                .mark()
                .or(() -> columns.stream()
                        .filter(Evidence::holdsNumbers)
                        .flatMap(other -> other.mark().stream()
                                .filter(mark -> other.hasGroupedFractions()
                                        || (mark == NumberSpelling.DECIMAL_COMMA && separator() == ';')))
                        .filter(NumberSpelling::isDefinite)
                        .findFirst()
                        .filter(mark -> testimonies().noneMatch(mark::contradicts)));
    }

    /** That of the column's own cells, or else the one on which the other columns agree. */
    Optional<DateSpelling> order(int cell) {
        return column(cell)
                .order()
                .or(() -> Stream.of(DateSpelling.DAY_FIRST, DateSpelling.MONTH_FIRST)
                        .filter(order -> shows(order) && testimonies().noneMatch(order::contradicts))
                        .findFirst());
    }

    /** For a column of which nothing tells the mark. Where decimal commas are likely, {@code 1.234} is not taken on trust. */
    NumberSpelling presumedMark(int cell) {
        boolean commasLikely = separator() == ';' || (separator() != ',' && shows(NumberSpelling.DECIMAL_COMMA));
        return commasLikely || column(cell).hasDoubtfulCommas()
                ? NumberSpelling.EITHER_MARK
                : column(cell).withPoint();
    }

    private boolean shows(KnownSpelling spelling) {
        return testimonies().anyMatch(spelling::equals);
    }

    private Stream<KnownSpelling> testimonies() {
        return columns.stream().flatMap(column -> column.testimony().stream());
    }

    private byte separator() {
        return file.layout().syntax().separator();
    }

    private List<Evidence> read(long blocks) {
        List<Evidence> found =
                Stream.generate(Evidence::new).limit(file.columns().size()).toList();
        int[] textCells = IntStream.range(0, found.size())
                .filter(cell -> !isTypedNumber(cell))
                .toArray();
        var reader = new BlockReader();
        CsvRows row = reader.cells();
        for (long i = 0; i < blocks; i++) {
            reader.open(file, blocks == file.blocks() ? i : i * file.blocks() / blocks);
            while (reader.next()) {
                for (int at = 0; at < textCells.length && row.isWellFormed(); at++) {
                    int cell = textCells[at];
                    found.get(cell).add(row.text(), row.from(cell), row.to(cell));
                }
            }
        }
        return found;
    }
}
