package dev.sparrow.data.internal.csv;

/**
 * The rules that the index and the tokenizer have to agree on. A quote opens only at the start of a cell.
 *
 * @param dropsEmptyRows whether a line of nothing but separators, as spreadsheets write, counts as blank
 */
public record CsvSyntax(byte separator, Origin origin, boolean dropsEmptyRows) {
    static final byte QUOTE = '"';

    /** Where the text came from. A copy of typed values has a line for each of their lines or rows, and may leave off empty cells. */
    public enum Origin {
        TEXT,
        TYPED_LINES,
        TYPED_ROWS
    }

    public boolean isTyped() {
        return origin != Origin.TEXT;
    }

    int linesInQuotedBreak() {
        return isTyped() ? 0 : 1;
    }

    int skipPadding(byte[] text, int from, int to) {
        while (from < to && isPadding(text[from])) {
            from++;
        }
        return from;
    }

    /** Where the line that starts here ends, if it holds nothing; else -1. */
    int endOfBlank(byte[] text, int from, int to) {
        while (from < to && (isPadding(text[from]) || (dropsEmptyRows && text[from] == separator))) {
            from++;
        }
        return from == to || text[from] == '\n' ? from : -1;
    }

    boolean opensCell(byte[] text, int recordStart, int quote) {
        int before = quote;
        while (before > recordStart && isPadding(text[before - 1])) {
            before--;
        }
        return before == recordStart || text[before - 1] == separator;
    }

    private boolean isPadding(byte b) {
        return b != separator && (b == ' ' || b == '\t' || b == '\r');
    }
}
