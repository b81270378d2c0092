package dev.sparrow.data.internal.text;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.Limits;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.Cells;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one block, one at a time, as trimmed ranges of a byte array. It is
 * written here, not taken from a library, because a library's string for each cell would cost more than the model.
 */
final class CsvRows {
    private final CsvSyntax syntax;
    private final byte[] text;
    private final int limit;
    private long[] ranges = new long[64];

    /** Those of the bytes from {@link #marked} on. One search finds many cells' ends, so no cell waits for the one before. */
    private long marks;

    private int marked = -Long.SIZE;
    private int at;
    private int start;
    private int cells;
    private int misquotedCell;
    private boolean hasStrayQuote;
    private long line;
    private long nextLine;

    /** The text is changed as it is read, and has {@link Bytes#PADDING} after its end. */
    CsvRows(CsvSyntax syntax, byte[] text, int from, int to, long firstLine) {
        this.syntax = syntax;
        this.text = text;
        at = from;
        limit = to;
        nextLine = firstLine;
    }

    /** As {@link #next}, for a row whose cells nobody asks for. */
    boolean skip() {
        skipBlankLines();
        int end = Bytes.findOrLineEnd(CsvSyntax.QUOTE, text, at, limit);
        if (end >= limit || text[end] != '\n') {
            return next();
        }
        at = end + 1;
        nextLine++;
        return true;
    }

    boolean next() {
        skipBlankLines();
        if (at >= limit) {
            return false;
        }
        line = nextLine;
        start = at;
        cells = 0;
        misquotedCell = 0;
        hasStrayQuote = false;
        int end;
        do {
            readPlainCells();
            end = readCell();
            at = end + (end < limit && text[end] != '\n' ? syntax.separator().length() : 1);
        } while (end < limit && text[end] != '\n');
        nextLine++;
        return true;
    }

    /** Sets this row of each target to the {@link Cells#range} of its column's cell. A column of -1 is left out. */
    void copyRanges(int[] columns, long[][] targets, int row) {
        for (int at = 0; at < columns.length; at++) {
            if (columns[at] >= 0) {
                targets[at][row] = ranges[columns[at]];
            }
        }
    }

    int from(int cell) {
        return (int) (ranges[cell] >>> Integer.SIZE);
    }

    int to(int cell) {
        return (int) ranges[cell];
    }

    List<String> strings() {
        return IntStream.range(0, Math.min(cells, Limits.COLUMNS))
                .mapToObj(cell -> CellText.string(text, from(cell), to(cell)))
                .toList();
    }

    int cells() {
        return cells;
    }

    int start() {
        return start;
    }

    int end() {
        return Math.min(at, limit);
    }

    long line() {
        return line;
    }

    long nextLine() {
        return nextLine;
    }

    /** Null for a row whose cells may be read. */
    @Nullable
    String fault(int columns, boolean checksUtf8) {
        if (hasStrayQuote) {
            return "a quote is opened and not closed. Inside quotes, a quote is written twice.";
        }
        if (misquotedCell > 0) {
            return "cell " + misquotedCell
                    + " goes on after its closing quote. Inside quotes, a quote is written twice.";
        }
        if (cells != columns) {
            return "the row has " + Wording.count(cells, "cell") + ", but the file has "
                    + Wording.count(columns, "column")
                    + ". A cell that holds the separator has to be in quotes.";
        }
        return checksUtf8 && !cellsAreUtf8() ? TextSource.NOT_UTF_8 : null;
    }

    private void skipBlankLines() {
        int blankEnd;
        while (at < limit && (blankEnd = syntax.endOfBlank(text, at, limit)) >= 0) {
            at = blankEnd + 1;
            nextLine++;
        }
    }

    private boolean cellsAreUtf8() {
        return IntStream.range(0, Math.min(cells, Limits.COLUMNS))
                .allMatch(cell -> Bytes.isUtf8(text, from(cell), to(cell)));
    }

    /** The short way over cells that end in a separator and hold no quote and nothing to trim, which is most of them. */
    private void readPlainCells() {
        if (syntax.separator().length() > 1) {
            return;
        }
        byte separator = syntax.sign();
        long[] found = ranges;
        int room = Math.min(found.length, Limits.COLUMNS);
        int from = at;
        int count = cells;
        if (from >= marked + Long.SIZE) {
            mark(from);
        }
        for (long ahead = marks & (-1L << (from - marked)); count < room; ahead &= ahead - 1) {
            while (ahead == 0 && marked + Long.SIZE < limit) {
                ahead = mark(marked + Long.SIZE);
            }
            int end = marked + Long.numberOfTrailingZeros(ahead);
            if (end >= limit || text[end] != separator) {
                break;
            }
            found[count++] = Cells.range(from, end);
            from = end + 1;
        }
        at = from;
        cells = count;
    }

    private long mark(int from) {
        marked = from;
        marks = Bytes.marks(syntax.sign(), text, from);
        return marks;
    }

    /** Returns the index of the separator or line end behind the cell. */
    private int readCell() {
        int first = text[at] > CsvSyntax.QUOTE ? at : syntax.skipPadding(text, at, limit);
        if (first < limit && text[first] == CsvSyntax.QUOTE) {
            return readQuoted(first + 1);
        }
        int end = syntax.endOfCell(text, first, limit);
        addCell(first, end);
        return end;
    }

    /** Undoes doubled quotes in place. */
    private int readQuoted(int from) {
        int stray = syntax.endOfStray(text, from, Math.min(limit, start + Limits.ROW_BYTES));
        if (stray >= 0) {
            addCell(from, stray);
            hasStrayQuote = true;
            return stray;
        }
        int read = from;
        int written = from;
        while (read < limit
                && (text[read] != CsvSyntax.QUOTE || (read + 1 < limit && text[read + 1] == CsvSyntax.QUOTE))) {
            nextLine += text[read] == '\n' ? 1 : 0;
            byte b = text[read];
            read += b == CsvSyntax.QUOTE ? 2 : 1;
            text[written++] = b;
        }
        addCell(from, written);
        int end = syntax.skipPadding(text, read + 1, limit);
        if (end < limit && !syntax.endsCell(text, end, limit)) {
            misquotedCell = misquotedCell == 0 ? cells : misquotedCell;
            return syntax.endOfCell(text, end, limit);
        }
        return end;
    }

    /** Cells beyond the limit are only counted. */
    private void addCell(int from, int to) {
        if (cells >= ranges.length) {
            if (cells >= Limits.COLUMNS) {
                cells++;
                return;
            }
            ranges = Arrays.copyOf(ranges, 2 * ranges.length);
        }
        int first = CellText.skipSpace(text, from, to);
        ranges[cells++] = Cells.range(first, CellText.dropSpace(text, first, to));
    }
}
