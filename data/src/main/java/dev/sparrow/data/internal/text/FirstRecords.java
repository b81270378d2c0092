package dev.sparrow.data.internal.text;

import dev.sparrow.data.internal.source.Header;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The first records of a file, as they read with one separator. */
record FirstRecords(CsvSyntax syntax, List<Line> lines) {
    private static final int LINES = 64;

    /** {@code width} counts the cells beyond the limit too. */
    record Line(List<String> cells, int width, int start, int end, long number, long nextNumber) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        /** The names are folded. */
        long count(Set<String> names) {
            return cells.stream()
                    .map(cell -> Header.fold(name(cell)))
                    .filter(names::contains)
                    .distinct()
                    .count();
        }
    }

    /** Unless {@code text} is the whole file, its last record is cut off, and is left out if there is another. */
    static FirstRecords read(byte[] text, int from, boolean isWhole, String separator) {
        var syntax = new CsvSyntax(separator, true, "", false);
        var cursor = new CsvRows(syntax, Arrays.copyOf(text, text.length + Bytes.PADDING), from, text.length, 1);
        List<Line> lines = new ArrayList<>();
        while (lines.size() < LINES && cursor.next() && (isWhole || lines.isEmpty() || cursor.end() < text.length)) {
            lines.add(new Line(
                    cursor.strings(), cursor.cells(), cursor.start(), cursor.end(), cursor.line(), cursor.nextLine()));
        }
        return new FirstRecords(syntax, lines);
    }

    /** Spreadsheets leave no-break spaces around names. */
    static String name(String cell) {
        return cell.replace('\u00a0', ' ').strip();
    }

    /** The commonest number of cells; of two as common, the larger. */
    int width() {
        List<Integer> widths = lines.stream().map(Line::width).toList();
        return widths.stream()
                .max(Comparator.<Integer>comparingInt(width -> Collections.frequency(widths, width))
                        .thenComparingInt(width -> width))
                .orElse(0);
    }

    /** How many lines speak for this separator. */
    long support() {
        int width = width();
        return width < 2
                ? 0
                : lines.stream().filter(line -> line.width() == width).count();
    }
}
