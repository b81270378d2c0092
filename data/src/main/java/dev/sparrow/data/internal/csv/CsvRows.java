package dev.sparrow.data.internal.csv;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.CellText;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The rows of one block, one at a time, as trimmed ranges of a byte array. One thread uses it, block after block. It is
 * written here, not taken from a library, because a library's string for each cell would cost more than the model.
 */
public final class CsvRows {
    static final int MAX_COLUMNS = 16_384;

    private byte[] text = new byte[0];
    private int[] bounds = new int[64];
    private Path file = Path.of("");
    private CsvSyntax syntax = new CsvSyntax((byte) ',');
    private OptionalInt expectedCells = OptionalInt.empty();
    private int at;
    private int limit;
    private int cells;
    private long line;
    private long nextLine;

    /** Gives room for the next block's bytes, which the caller fills. */
    ByteBuffer reset(Path file, CsvSyntax syntax, OptionalInt expectedCells, long firstLine, int bytes) {
        this.file = file;
        this.syntax = syntax;
        this.expectedCells = expectedCells;
        if (text.length < bytes + Bytes.PADDING) {
            text = new byte[bytes + bytes / 4 + Bytes.PADDING];
        }
        at = 0;
        limit = bytes;
        nextLine = firstLine;
        return ByteBuffer.wrap(text, 0, bytes);
    }

    /** In another encoding, the same word would be another id. Call it once the block's bytes are there. */
    void requireUtf8() {
        int invalid = Bytes.findInvalidUtf8(text, limit);
        if (invalid < limit) {
            line = nextLine
                    + IntStream.range(0, invalid).filter(i -> text[i] == '\n').count();
            throw new BadInputException(
                    place() + ": the text is not UTF-8. It may be Windows-1252 or Latin-1. Save the file as UTF-8.");
        }
    }

    public boolean next() {
        while (at < limit && syntax.isBlank(text, at, limit)) {
            at = syntax.skipPadding(text, at, limit) + 1;
            nextLine++;
        }
        if (at >= limit) {
            return false;
        }
        line = nextLine;
        cells = 0;
        int end;
        do {
            end = readCell();
            at = end + 1;
        } while (end < limit && text[end] != '\n');
        nextLine++;
        if (expectedCells.isPresent() && cells != expectedCells.getAsInt()) {
            throw new BadInputException(place() + ": the row has " + cells + (cells == 1 ? " cell" : " cells")
                    + ", but the header has " + expectedCells.getAsInt()
                    + " columns. A cell that holds the separator has to be in quotes.");
        }
        return true;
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
        return file + ", line " + line;
    }

    List<String> strings() {
        return IntStream.range(0, cells)
                .mapToObj(cell -> CellText.string(text, from(cell), to(cell)))
                .toList();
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
            nextLine += text[read] == '\n' ? 1 : 0;
            byte b = text[read];
            read += b == CsvSyntax.QUOTE ? 2 : 1;
            text[written++] = b;
        }
        addCell(from, written);
        int end = syntax.skipPadding(text, read + 1, limit);
        if (end < limit && text[end] != '\n' && text[end] != syntax.separator()) {
            throw new BadInputException(place() + ": cell " + cells
                    + " goes on after its closing quote. Inside quotes, a quote is written twice.");
        }
        return end;
    }

    private void addCell(int from, int to) {
        if (2 * cells == bounds.length) {
            if (cells >= MAX_COLUMNS) {
                throw new BadInputException(
                        place() + ": the row has more than " + Wording.count(MAX_COLUMNS) + " cells.");
            }
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        int first = CellText.skipSpace(text, from, to);
        bounds[2 * cells] = first;
        bounds[2 * cells + 1] = CellText.dropSpace(text, first, to);
        cells++;
    }
}
