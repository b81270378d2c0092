package dev.sparrow.data.internal.csv;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.CellText;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of one block, one at a time, as trimmed ranges of a byte array. One thread uses it, block after block. It is
 * written here, not taken from a library, because a library's string for each cell would cost more than the model.
 */
public final class CsvRows {
    private byte[] text = new byte[0];
    private ByteBuffer room = ByteBuffer.wrap(text);
    private int[] bounds = new int[64];
    private Path file = Path.of("");
    private CsvSyntax syntax = new CsvSyntax((byte) ',', CsvSyntax.Origin.TEXT, false);
    private int columns;
    private boolean checksUtf8;
    private int at;
    private int limit;
    private int start;
    private int cells;
    private int misquotedCell;
    private boolean validUtf8;
    private long line;
    private long nextLine;

    /** Gives room for the next block's bytes, which the caller fills. */
    ByteBuffer reset(Path file, CsvSyntax syntax, int columns, boolean checksUtf8, long firstLine, int bytes) {
        this.file = file;
        this.syntax = syntax;
        this.columns = columns;
        this.checksUtf8 = checksUtf8;
        if (text.length < bytes + Bytes.PADDING) {
            text = new byte[bytes + bytes / 4 + Bytes.PADDING];
            room = ByteBuffer.wrap(text);
        }
        at = 0;
        limit = bytes;
        nextLine = firstLine;
        return room.clear().limit(bytes);
    }

    boolean next() {
        int blankEnd;
        while (at < limit && (blankEnd = syntax.endOfBlank(text, at, limit)) >= 0) {
            at = blankEnd + 1;
            nextLine++;
        }
        if (at >= limit) {
            return false;
        }
        line = nextLine;
        start = at;
        cells = 0;
        misquotedCell = 0;
        int end;
        do {
            readPlainCells();
            end = readCell();
            at = end + 1;
        } while (end < limit && text[end] != '\n');
        nextLine++;
        while (cells < columns && syntax.isTyped()) {
            addCell(0, 0);
        }
        validUtf8 = !checksUtf8 || cellsAreUtf8();
        return true;
    }

    /** Only the cells of such a row may be read. */
    public boolean isWellFormed() {
        return cells == columns && misquotedCell == 0 && validUtf8;
    }

    public void requireWellFormed() {
        if (!isWellFormed()) {
            throw new BadRowException(place() + ": " + fault());
        }
    }

    public byte[] text() {
        return text;
    }

    public int from(int cell) {
        return bounds[2 * cell];
    }

    public int to(int cell) {
        return bounds[2 * cell + 1];
    }

    /** The file and line of the current row. */
    public String place() {
        return file + (syntax.origin() == CsvSyntax.Origin.TYPED_ROWS ? ", row " : ", line ") + line;
    }

    public List<String> strings() {
        return IntStream.range(0, Math.min(cells, Layout.MAX_COLUMNS))
                .mapToObj(cell -> CellText.shown(text, from(cell), to(cell)))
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

    private String fault() {
        if (misquotedCell > 0) {
            return "cell " + misquotedCell
                    + " goes on after its closing quote. Inside quotes, a quote is written twice.";
        }
        if (cells != columns) {
            return "the row has " + Wording.count(cells) + (cells == 1 ? " cell" : " cells") + ", but the file has "
                    + Wording.count(columns) + (columns == 1 ? " column" : " columns")
                    + ". A cell that holds the separator has to be in quotes.";
        }
        // In another encoding, the same word would be another id.
        return "the text is not UTF-8, as other lines are. Mend the line, or name the file's encoding in data.encoding.";
    }

    private boolean cellsAreUtf8() {
        return IntStream.range(0, Math.min(cells, Layout.MAX_COLUMNS))
                .allMatch(cell -> Bytes.isUtf8(text, from(cell), to(cell)));
    }

    /** The short way over cells that end in a separator and hold no quote and nothing to trim, which is most of them. */
    private void readPlainCells() {
        byte separator = syntax.separator();
        int from = at;
        int bound = 2 * cells;
        for (; bound + 1 < bounds.length && bound < 2 * Layout.MAX_COLUMNS; bound += 2) {
            int end = Bytes.findOrUpToQuote(separator, text, from, limit);
            if (end == limit || text[end] != separator) {
                break;
            }
            bounds[bound] = from;
            bounds[bound + 1] = end;
            from = end + 1;
        }
        at = from;
        cells = bound / 2;
    }

    /** Returns the index of the separator or line end behind the cell. */
    private int readCell() {
        int first = text[at] > CsvSyntax.QUOTE ? at : syntax.skipPadding(text, at, limit);
        if (first < limit && text[first] == CsvSyntax.QUOTE) {
            return readQuoted(first + 1);
        }
        int end = Bytes.findOrLineEnd(syntax.separator(), text, first, limit);
        addCell(first, end);
        return end;
    }

    /** Undoes doubled quotes in place. */
    private int readQuoted(int from) {
        int read = from;
        int written = from;
        while (read < limit
                && (text[read] != CsvSyntax.QUOTE || (read + 1 < limit && text[read + 1] == CsvSyntax.QUOTE))) {
            nextLine += text[read] == '\n' ? syntax.linesInQuotedBreak() : 0;
            byte b = text[read];
            read += b == CsvSyntax.QUOTE ? 2 : 1;
            text[written++] = b;
        }
        addCell(from, written);
        int end = syntax.skipPadding(text, read + 1, limit);
        if (end < limit && text[end] != '\n' && text[end] != syntax.separator()) {
            misquotedCell = misquotedCell == 0 ? cells : misquotedCell;
            return Bytes.findOrLineEnd(syntax.separator(), text, end, limit);
        }
        return end;
    }

    /** Cells beyond the limit are only counted. */
    private void addCell(int from, int to) {
        if (2 * cells >= bounds.length) {
            if (cells >= Layout.MAX_COLUMNS) {
                cells++;
                return;
            }
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        int first = CellText.skipSpace(text, from, to);
        bounds[2 * cells] = first;
        bounds[2 * cells + 1] = CellText.dropSpace(text, first, to);
        cells++;
    }
}
