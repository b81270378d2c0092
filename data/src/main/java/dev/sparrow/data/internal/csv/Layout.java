package dev.sparrow.data.internal.csv;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * How a file's rows are written, and the byte and line at which they start.
 *
 * @param columns a name that is empty stays so; without a header, the names are the positions
 * @param typedFractions the columns in which JSON or Parquet has fractions as numbers, and not as text
 */
public record Layout(CsvSyntax syntax, List<String> columns, long offset, long line, Set<Integer> typedFractions) {
    public static final int MAX_COLUMNS = 16_384;
    public static final int MAX_LINE_BYTES = 1 << 20;

    public Layout(CsvSyntax syntax, List<String> columns, long offset, long line) {
        this(syntax, columns, offset, line, Set.of());
    }

    /** A column's name, for a name or a position from 0. */
    public String resolve(String column) {
        int position = position(column).orElse(columns.size());
        return columns.contains(column) || position >= columns.size() ? column : columns.get(position);
    }

    static OptionalInt position(String column) {
        return column.matches("0|[1-9]\\d{0,4}") ? OptionalInt.of(Integer.parseInt(column)) : OptionalInt.empty();
    }
}
