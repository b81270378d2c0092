package dev.sparrow.data.internal.csv;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The first records of a file, as they read with one separator. */
record Head(CsvSyntax syntax, List<Line> lines) {
    private static final int LINES = 64;

    /** {@code width} counts the cells beyond the limit too. */
    record Line(List<String> cells, int width, int start, int end, long number, long nextNumber) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        long count(Set<String> names) {
            return cells.stream()
                    .map(Head::name)
                    .filter(names::contains)
                    .distinct()
                    .count();
        }
    }

    /** Unless {@code text} is the whole file, its last record is cut off, and is left out if there is another. */
    static Head read(byte[] text, int from, boolean isWhole, byte separator) {
        var syntax = new CsvSyntax(separator, CsvSyntax.Origin.TEXT, true);
        var cursor = new CsvRows();
        cursor.reset(Path.of(""), syntax, 0, false, 1, text.length - from).put(text, from, text.length - from);
        List<Line> lines = new ArrayList<>();
        while (lines.size() < LINES
                && cursor.next()
                && (isWhole || lines.isEmpty() || from + cursor.end() < text.length)) {
            lines.add(new Line(
                    cursor.strings(),
                    cursor.cells(),
                    from + cursor.start(),
                    from + cursor.end(),
                    cursor.line(),
                    cursor.nextLine()));
        }
        return new Head(syntax, lines);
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
