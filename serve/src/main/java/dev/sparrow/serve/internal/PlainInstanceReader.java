package dev.sparrow.serve.internal;

import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A quick way through the usual body of a request to predict: flat rows, exact names and no escapes. A general parser takes as
 * long over such a body as the model takes to score it. This one gives up on anything else, and on every fault, so
 * {@link InstanceReader} alone says what a body may be. For one thread.
 */
final class PlainInstanceReader {
    private static final int END = -1;
    private static final int MOST_OTHER_KEYS = 256;
    private static final int LONGEST_KEY = 256;
    private static final int LONGEST_NUMBER = 64;
    private static final int LONGEST_TEXT = 1 << 16;

    /** So many digits always fit a long. */
    private static final int WHOLE_DIGITS = 18;

    private static final byte[] INSTANCES = ascii('"' + InstanceReader.INSTANCES + '"');
    private static final byte[] CONTEXT = ascii('"' + InstanceReader.CONTEXT + '"');
    private static final byte[] NULL = ascii("null");
    private static final byte[] TRUE = ascii("true");
    private static final byte[] FALSE = ascii("false");

    /** A key with its quotes. Rows mostly have their keys in one order, so each knows the one that came after it last. */
    private static final class Key {
        final byte[] quoted;
        final int column;

        @Nullable
        Key next;

        Key(byte[] quoted, int column) {
            this.quoted = quoted;
            this.column = column;
        }
    }

    private final InputColumns columns;
    private final int rowLimit;
    private final RequestRows rows;
    private final Map<String, Key> keys = new HashMap<>();
    private final Key beforeRow = new Key(new byte[0], InputColumns.ABSENT);
    private final Key beforeContext = new Key(new byte[0], InputColumns.ABSENT);

    private byte[] text = {};
    private int at;
    private int end;

    /** Takes the values of keys that name no column. */
    private Cells ignored = new Cells();

    PlainInstanceReader(InputColumns columns, int rowLimit, RequestRows rows) {
        this.columns = columns;
        this.rowLimit = rowLimit;
        this.rows = rows;
    }

    /** Whether it has filled the rows. If not, they hold rubbish. */
    boolean read(Body body) {
        text = body.bytes();
        at = body.from();
        end = body.to();
        rows.clear();
        boolean isRead = readBody() && peek() == END && rows.hasEveryColumn();
        text = new byte[0];
        ignored = new Cells();
        if (isRead) {
            rows.finish(List.of());
        }
        return isRead;
    }

    private boolean readBody() {
        boolean hasInstances = false;
        boolean hasContext = false;
        if (!take('{')) {
            return false;
        }
        do {
            peek();
            if (!hasInstances && take(INSTANCES)) {
                hasInstances = true;
                if (!take(':') || !readInstances()) {
                    return false;
                }
            } else if (!hasContext
                    && take(CONTEXT)
                    && take(':')
                    && readRow(beforeContext, UnscorableRowException.SHARED)) {
                hasContext = true;
            } else {
                return false;
            }
        } while (take(','));
        return hasInstances && take('}');
    }

    private boolean readInstances() {
        if (!take('[')) {
            return false;
        }
        do {
            if (rows.size() == rowLimit || !readRow(beforeRow, rows.addRow())) {
                return false;
            }
        } while (take(','));
        return take(']');
    }

    private boolean readRow(Key start, int row) {
        if (!take('{')) {
            return false;
        }
        if (take('}')) {
            return true;
        }
        Key key = start;
        do {
            key = keyAfter(key);
            if (key == null || !take(':') || !readCell(key.column, row)) {
                return false;
            }
        } while (take(','));
        return take('}');
    }

    private @Nullable Key keyAfter(Key before) {
        peek();
        if (before.next == null || !take(before.next.quoted)) {
            before.next = findKey();
        }
        return before.next;
    }

    private @Nullable Key findKey() {
        int from = at;
        if (peek() != '"' || !skipText(LONGEST_KEY)) {
            return null;
        }
        String name = new String(text, from + 1, at - from - 2, StandardCharsets.UTF_8);
        Key key = keys.get(name);
        if (key == null
                && keys.size() < columns.size() + MOST_OTHER_KEYS
                && name.equals(name.strip())
                && columns.inOtherCase(name) == InputColumns.ABSENT) {
            key = new Key(Arrays.copyOfRange(text, from, at), columns.exactly(name));
            keys.put(name, key);
        }
        return key;
    }

    private boolean readCell(int column, int row) {
        Cells cells;
        if (column == InputColumns.ABSENT) {
            cells = ignored;
            cells.clear();
        } else if (rows.has(column, row)) {
            return false;
        } else {
            cells = rows.cellFor(column, row);
        }
        int first = peek();
        return first == '[' ? readList(cells) : readSingle(first, cells);
    }

    private boolean readList(Cells cells) {
        at++;
        if (peek() != ']') {
            do {
                if (!readSingle(peek(), cells.items())) {
                    return false;
                }
            } while (take(','));
        }
        cells.endList();
        return take(']');
    }

    private boolean readSingle(int first, Cells cells) {
        if (isDigit(first) || first == '-') {
            return readNumber(cells);
        }
        int from = at;
        if (first == '"') {
            if (!skipText(LONGEST_TEXT)) {
                return false;
            }
            cells.addText(Cells.TEXT, text, from + 1, at - 1);
        } else if (take(NULL)) {
            cells.addMissing();
        } else if (take(TRUE) || take(FALSE)) {
            cells.addText(Cells.PLAIN_TEXT, text, from, at);
        } else {
            return false;
        }
        return true;
    }

    private boolean readNumber(Cells cells) {
        int from = at;
        int first = text[from] == '-' ? from + 1 : from;
        int after = first;
        long value = 0;
        for (; after < end && isDigit(text[after]); after++) {
            value = 10 * value + (text[after] - '0');
        }
        at = after;
        if (after == first || (text[first] == '0' && after > first + 1)) {
            return false;
        }
        boolean isWhole = after < end && text[after] != '.' && (text[after] | ' ') != 'e';
        // As an id, -0 is not 0.
        if (isWhole && after - first <= WHOLE_DIGITS && (first == from || value != 0)) {
            cells.addWhole(first == from ? value : -value);
            return true;
        }
        if (!skipFractionAndExponent() || at - from > LONGEST_NUMBER) {
            return false;
        }
        cells.addText(Cells.PLAIN_TEXT, text, from, at);
        return true;
    }

    private boolean skipFractionAndExponent() {
        if (skip('.') && !skipDigits()) {
            return false;
        }
        if (skip('e') || skip('E')) {
            if (!skip('+')) {
                skip('-');
            }
            return skipDigits();
        }
        return true;
    }

    private boolean skipDigits() {
        int from = at;
        while (at < end && isDigit(text[at])) {
            at++;
        }
        return at > from;
    }

    /** From an opening quote to after the closing one, over sound UTF-8 with no escape. */
    private boolean skipText(int longest) {
        int from = at + 1;
        int limit = (int) Math.min(end, (long) from + longest);
        int bits = 0;
        for (int next = from; next < limit; next++) {
            byte sign = text[next];
            if (sign == '"') {
                at = next + 1;
                return bits >= 0 || new String(text, from, next - from, StandardCharsets.UTF_8).indexOf('\ufffd') < 0;
            }
            if (sign == '\\' || (sign >= 0 && sign < ' ')) {
                return false;
            }
            bits |= sign;
        }
        return false;
    }

    /** Skips white space, and returns the byte that it then stands at. */
    private int peek() {
        for (; at < end; at++) {
            int sign = text[at] & 0xff;
            if (sign > ' ' || (sign != ' ' && sign != '\n' && sign != '\r' && sign != '\t')) {
                return sign;
            }
        }
        return END;
    }

    private boolean take(char sign) {
        boolean found = peek() == sign;
        if (found) {
            at++;
        }
        return found;
    }

    /** As {@link #take(char)}, but no white space may come first. */
    private boolean skip(char sign) {
        boolean found = at < end && text[at] == sign;
        if (found) {
            at++;
        }
        return found;
    }

    private boolean take(byte[] word) {
        if (word.length > end - at) {
            return false;
        }
        for (int place = 0; place < word.length; place++) {
            if (text[at + place] != word[place]) {
                return false;
            }
        }
        at += word.length;
        return true;
    }

    private static boolean isDigit(int sign) {
        return sign >= '0' && sign <= '9';
    }

    private static byte[] ascii(String word) {
        return word.getBytes(StandardCharsets.US_ASCII);
    }
}
