package dev.sparrow.data.internal.spelling;

import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.CsvRows;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The spelling of each column of one file, from the settings or from blocks spread over that file. */
public final class Spellings {
    private static final int SAMPLE_CELLS = 1 << 17;
    private static final int MOST_BLOCKS = 32;

    private final CsvFile file;
    private final FileSettings settings;
    private final List<Evidence> columns;
    private final boolean commasLikely;

    public Spellings(CsvFile file, FileSettings settings) {
        this.file = file;
        this.settings = settings;
        columns = Stream.generate(Evidence::new).limit(file.columns().size()).toList();
        long blocks =
                Math.min(file.blocks(), Math.clamp(SAMPLE_CELLS / columns.size() / CsvFile.BLOCK_ROWS, 1, MOST_BLOCKS));
        var reader = new BlockReader();
        CsvRows row = reader.cells();
        for (long i = 0; i < blocks; i++) {
            reader.open(file, i * file.blocks() / blocks);
            while (reader.next()) {
                for (int cell = 0; cell < columns.size() && row.isWellFormed(); cell++) {
                    columns.get(cell).add(row.text(), row.from(cell), row.to(cell));
                }
            }
        }
        byte separator = file.layout().syntax().separator();
        commasLikely = separator == ';' || (separator != ',' && columns.stream().anyMatch(Evidence::showsDecimalComma));
    }

    /** For a column that is read as numbers. Those of a typed file are plain already. */
    public NumberSpelling numbers(int cell) {
        if (file.layout().syntax().isTyped()) {
            return NumberSpelling.PLAIN;
        }
        return settings.decimalMark()
                .map(mark -> mark == FileSettings.DecimalMark.COMMA
                        ? NumberSpelling.DECIMAL_COMMA
                        : NumberSpelling.DECIMAL_POINT)
                .orElseGet(() -> columns.get(cell).numbers(commasLikely));
    }

    /** For a column that is read as times. */
    public DateSpelling dates(int cell) {
        return settings.dateOrder()
                .map(order ->
                        order == FileSettings.DateOrder.DAY_FIRST ? DateSpelling.DAY_FIRST : DateSpelling.MONTH_FIRST)
                .orElseGet(columns.get(cell)::dates);
    }

    /** For a column whose kind is not known yet. */
    public Spelling likely(int cell) {
        return columns.get(cell).holdsDates() ? dates(cell) : numbers(cell);
    }

    /** Says which of these number columns were found to have decimal commas. */
    public Optional<String> note(List<String> numberColumns) {
        List<String> found = IntStream.range(0, columns.size())
                .filter(cell -> settings.decimalMark().isEmpty() && numbers(cell) == NumberSpelling.DECIMAL_COMMA)
                .mapToObj(file.columns()::get)
                .filter(numberColumns::contains)
                .toList();
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(file.path() + ": a comma is read as the decimal mark in " + Wording.some(found) + ".");
    }
}
