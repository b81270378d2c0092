package dev.sparrow.data.internal.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The rules that the index and the tokenizer have to agree on. A quote opens only at the start of a cell.
 *
 * @param separator one ASCII sign, or one twice; empty for lines that have neither cells nor quotes, and may be comments
 * @param dropsEmptyRows whether a line of nothing but separators, as spreadsheets write, counts as blank
 * @param header the header line as {@link #bare} gives it, or empty. It counts as blank where files were joined
 * @param endsStrayQuotes whether a quote that is never properly closed spoils only its own line
 */
public record CsvSyntax(String separator, boolean dropsEmptyRows, String header, boolean endsStrayQuotes) {
    static final byte QUOTE = '"';
    static final CsvSyntax WHOLE_LINES = new CsvSyntax("", false, "", false);

    private static final byte[] UTF_8_MARK = "\ufeff".getBytes(StandardCharsets.UTF_8);

    /** A line without its quotes and padding, in lower case, with a character for each byte. */
    String bare(byte[] text, int from, int to) {
        var kept = new StringBuilder();
        for (int at = from; at < to && text[at] != '\n'; at++) {
            if (text[at] != QUOTE && !isPadding(text[at])) {
                kept.append(folded(text[at]));
            }
        }
        return kept.toString();
    }

    /** The separator's byte. */
    byte sign() {
        return separator.isEmpty() ? (byte) '\n' : (byte) separator.charAt(0);
    }

    /** The index of the next separator or line feed, or {@code to}. */
    int endOfCell(byte[] text, int from, int to) {
        int end = Bytes.findOrLineEnd(sign(), text, from, to);
        while (end < to && !endsCell(text, end, to)) {
            end = Bytes.findOrLineEnd(sign(), text, end + 1, to);
        }
        return end;
    }

    boolean endsCell(byte[] text, int at, int to) {
        return text[at] == '\n'
                || (text[at] == sign() && (separator.length() == 1 || (at + 1 < to && text[at + 1] == text[at])));
    }

    int skipPadding(byte[] text, int from, int to) {
        while (from < to && isPadding(text[from])) {
            from++;
        }
        return from;
    }

    /** Where the line that starts here ends, if it holds no row; else -1. */
    int endOfBlank(byte[] text, int from, int to) {
        int at = from;
        while (at < to && (isPadding(text[at]) || (dropsEmptyRows && text[at] == sign()))) {
            at++;
        }
        if (at == to || text[at] == '\n') {
            return at;
        }
        if (separator.isEmpty()) {
            return text[at] == '#' ? Bytes.findOrLineEnd(sign(), text, at, to) : -1;
        }
        return header.isEmpty() ? -1 : endOfHeader(text, from, to);
    }

    boolean opensCell(byte[] text, int recordStart, int quote) {
        int before = quote;
        while (before > recordStart && isPadding(text[before - 1])) {
            before--;
        }
        int start = before - separator.length();
        return !separator.isEmpty()
                && (before == recordStart
                        || (start >= recordStart && text[start] == sign() && text[before - 1] == sign()));
    }

    /**
     * For a quoted cell whose text starts at {@code from}: the end of its first line, if its quote is a stray one; else -1. A real
     * cell of several lines ends at its closing quote.
     */
    int endOfStray(byte[] text, int from, int to) {
        int lineEnd = -1;
        for (int at = from; endsStrayQuotes; at++) {
            at = Bytes.findOrLineEnd(QUOTE, text, at, to);
            if (at >= to) {
                return lineEnd < 0 ? to : lineEnd;
            }
            if (text[at] == '\n') {
                lineEnd = lineEnd < 0 ? at : lineEnd;
            } else if (at + 1 < to && text[at + 1] == QUOTE) {
                at++;
            } else {
                int next = skipPadding(text, at + 1, to);
                return next == to || endsCell(text, next, to) ? -1 : lineEnd;
            }
        }
        return -1;
    }

    private int endOfHeader(byte[] text, int from, int to) {
        int at = from;
        if (text[at] < 0 && Arrays.equals(text, at, Math.min(to, at + 3), UTF_8_MARK, 0, 3)) {
            at += UTF_8_MARK.length;
        }
        int matched = 0;
        for (; at < to && text[at] != '\n'; at++) {
            if (text[at] != QUOTE
                    && !isPadding(text[at])
                    && (matched == header.length() || folded(text[at]) != header.charAt(matched++))) {
                return -1;
            }
        }
        return matched == header.length() ? at : -1;
    }

    private static char folded(byte b) {
        return (char) (b >= 'A' && b <= 'Z' ? b + ('a' - 'A') : b & 0xff);
    }

    private boolean isPadding(byte b) {
        return (b == ' ' || b == '\t' || b == '\r') && b != sign();
    }
}
