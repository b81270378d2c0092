package dev.sparrow.model.internal.encoding;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one column, each with its type. Every source of rows fills these, and the encoders read nothing else. A typed
 * cell means just what its {@link #string} would in a CSV file, so the format changes no batch. A missing cell is empty text.
 * One thread fills it; it is cleared and reused.
 */
public final class Cells {
    /** Text that a person or a program has spelt, perhaps with a decimal comma. */
    public static final byte TEXT = 0;

    /** Text in the form that a model reads, such as the digits of a decimal. */
    public static final byte PLAIN_TEXT = 1;

    public static final byte WHOLE = 2;
    public static final byte FRACTION = 3;
    public static final byte TIME = 4;
    public static final byte LIST = 5;

    private static final byte[] NO_TEXT = {};

    private byte[] kinds = new byte[1];

    /** A number, a fraction's bits, a time's ticks, or the range of a text's bytes or of a list's items. */
    private long[] values = new long[1];

    private int size;
    private byte[] ownText = NO_TEXT;
    private byte[] text = NO_TEXT;
    private int textEnd;
    private TimeScale timeScale = TimeScale.DAYS;
    private @Nullable Cells items;
    private int itemsEnd;
    /** Those of the first {@link #weighed} cells. */
    private float[] weights = {};

    private int weighed;
    private @Nullable Cells scratch;

    /** One cell, which no spelling applies to. */
    public static Cells of(String plain) {
        var cells = new Cells();
        cells.addText(PLAIN_TEXT, plain);
        return cells;
    }

    public void clear() {
        clear(ownText);
    }

    /** The next cells are ranges of this text, which is not copied. No other text may be added to them. */
    public void clear(byte[] borrowed) {
        text = borrowed;
        size = 0;
        textEnd = 0;
        itemsEnd = 0;
        weighed = 0;
        if (items != null) {
            items.clear();
        }
    }

    public void addMissing() {
        add(TEXT, 0);
    }

    /** A trimmed range of the borrowed text. */
    public void addRange(int from, int to) {
        add(TEXT, range(from, to));
    }

    /** Copies UTF-8 text of either kind, without the spaces around it. */
    public void addText(byte kind, byte[] source, int from, int to) {
        int first = CellText.skipSpace(source, from, to);
        int length = CellText.dropSpace(source, first, to) - first;
        makeRoomForText(length);
        System.arraycopy(source, first, text, textEnd, length);
        add(kind, range(textEnd, textEnd + length));
        textEnd += length;
    }

    public void addText(byte kind, String string) {
        makeRoomForText(string.length());
        int bits = 0;
        for (int i = 0; i < string.length(); i++) {
            bits |= string.charAt(i);
            text[textEnd + i] = (byte) string.charAt(i);
        }
        if (bits < 0x80) {
            addText(kind, text, textEnd, textEnd + string.length());
        } else {
            byte[] utf8 = string.getBytes(StandardCharsets.UTF_8);
            addText(kind, utf8, 0, utf8.length);
        }
    }

    public void addWhole(long value) {
        add(WHOLE, value);
    }

    public void addDouble(double value) {
        if (Double.isNaN(value)) {
            addMissing();
        } else if (Math.abs(value) >= ValueText.EXACT_DOUBLES) {
            addText(PLAIN_TEXT, Double.toString(value));
        } else if (value == Math.rint(value)) {
            addWhole((long) value);
        } else {
            add(FRACTION, Double.doubleToRawLongBits(value));
        }
    }

    public void addFloat(float value) {
        if (Math.abs(value) >= ValueText.EXACT_FLOATS) {
            addText(PLAIN_TEXT, Float.toString(value));
        } else {
            addDouble(ValueText.asWritten(value));
        }
    }

    public void addTime(long ticks, TimeScale scale) {
        timeScale = scale;
        add(TIME, ticks);
    }

    /** All times of a column have one scale. */
    public void setTimeScale(TimeScale scale) {
        timeScale = scale;
    }

    /** Copies a single value. */
    public void addCopy(Cells other, int row) {
        if (other.isText(row)) {
            addText(other.kind(row), other.text, other.from(row), other.to(row));
        } else {
            timeScale = other.timeScale;
            add(other.kind(row), other.value(row));
        }
    }

    /** Where the items of the lists are added, and read. */
    public Cells items() {
        if (items == null) {
            items = new Cells();
        }
        return items;
    }

    /** Adds the list of the items that came since the last one. An empty list is a missing cell. */
    public void endList() {
        int end = items().size;
        if (end == itemsEnd) {
            addMissing();
        } else {
            add(LIST, range(itemsEnd, end));
            itemsEnd = end;
        }
    }

    /** Gives a weight to the item that was added last. */
    public void weighLast(float weight) {
        weigh(size - 1, weight);
    }

    void weigh(int item, float weight) {
        if (item >= weights.length) {
            weights = Arrays.copyOf(weights, values.length);
        }
        for (; weighed <= item; weighed++) {
            weights[weighed] = Float.NaN;
        }
        weights[item] = weight;
    }

    /** NaN for an item that came without one. */
    public float weight(int item) {
        return item < weighed ? weights[item] : Float.NaN;
    }

    public float weightOr1(int item) {
        return Float.isNaN(weight(item)) ? 1 : weights[item];
    }

    /** Whether some item has a weight other than 1. */
    public boolean hasWeights() {
        for (int item = 0; item < weighed; item++) {
            if (weights[item] != 1 && !Float.isNaN(weights[item])) {
                return true;
            }
        }
        return false;
    }

    /** Room to take one cell apart in, for the thread that reads these cells. */
    public Cells scratch() {
        if (scratch == null) {
            scratch = new Cells();
        }
        return scratch;
    }

    /** Makes these the single values of a range of other cells, whose text is not copied. */
    public void view(Cells other, int from, int to) {
        clear(other.text);
        timeScale = other.timeScale;
        for (int at = from; at < to; at++) {
            add(other.kinds[at], other.values[at]);
            if (!Float.isNaN(other.weight(at))) {
                weighLast(other.weight(at));
            }
        }
    }

    /** Drops the end of a text. */
    void cutAt(int row, int to) {
        values[row] = range(from(row), to);
    }

    public int size() {
        return size;
    }

    public byte kind(int row) {
        return kinds[row];
    }

    public boolean isText(int row) {
        return kinds[row] <= PLAIN_TEXT;
    }

    public boolean isEmpty(int row) {
        return isText(row) && from(row) == to(row);
    }

    /** Whether the cell is empty, or one of the usual spellings of a missing number. */
    public boolean isMissingNumber(int row) {
        return isText(row) && CellText.isMissingNumber(text, from(row), to(row));
    }

    /** Whether the cell needs no respelling. */
    public boolean isPlain(int row, Spelling spelling) {
        return kinds[row] != TEXT || spelling.isSurelyPlain(text, from(row), to(row));
    }

    /** Whether two single values are stored alike. */
    public boolean isSame(int row, Cells other, int otherRow) {
        return isText(row)
                ? other.isText(otherRow)
                        && Arrays.equals(text, from(row), to(row), other.text, other.from(otherRow), other.to(otherRow))
                : kinds[row] == other.kinds[otherRow] && values[row] == other.values[otherRow];
    }

    /** What {@link #from} and {@link #to} of a text point into. */
    public byte[] text() {
        return text;
    }

    /** The first byte of a text, or the first item of a list. */
    public int from(int row) {
        return (int) (values[row] >>> Integer.SIZE);
    }

    public int to(int row) {
        return (int) values[row];
    }

    /** A whole number, a fraction's bits, or a time's ticks. */
    public long value(int row) {
        return values[row];
    }

    public TimeScale timeScale() {
        return timeScale;
    }

    /** The cell's finite number, if it is one or is written plainly as one; else NaN. */
    public double number(int row) {
        return switch (kinds[row]) {
            case WHOLE -> (double) values[row];
            case FRACTION -> Double.longBitsToDouble(values[row]);
            case TEXT, PLAIN_TEXT -> CellText.number(text, from(row), to(row));
            default -> Double.NaN;
        };
    }

    /** The hash that stands for a single value. */
    public long id(int row) {
        if (kinds[row] == WHOLE) {
            return WholeIds.hash(values[row]);
        }
        if (isText(row)) {
            return CellText.id(text, from(row), to(row));
        }
        byte[] written = withoutWeight(row).getBytes(StandardCharsets.UTF_8);
        return CellText.id(written, 0, written.length);
    }

    /** The cell as a CSV file would hold it. A list has bars between its items. */
    public String string(int row) {
        return Float.isNaN(weight(row)) ? withoutWeight(row) : withoutWeight(row) + ":" + weight(row);
    }

    /** The text of a single value's id: cells with the same {@link #id} have the same. */
    public String idText(int row) {
        byte[] written = withoutWeight(row).getBytes(StandardCharsets.UTF_8);
        String id = CellText.string(written, 0, CellText.idEnd(written, 0, written.length));
        return id.equalsIgnoreCase("true") || id.equalsIgnoreCase("false") ? id.toLowerCase(Locale.ROOT) : id;
    }

    private String withoutWeight(int row) {
        return switch (kinds[row]) {
            case WHOLE -> Long.toString(values[row]);
            case FRACTION -> Double.toString(number(row));
            case TIME -> timeScale.text(values[row]);
            case LIST ->
                IntStream.range(from(row), to(row))
                        .mapToObj(requireNonNull(items)::string)
                        .collect(Collectors.joining("|"));
            default -> CellText.string(text, from(row), to(row));
        };
    }

    /** The cell as a label's values are compared. */
    public String label(int row) {
        byte[] written = utf8(row);
        return CellText.label(written, 0, written.length);
    }

    /** The same in the cell's own letter case. */
    public String writtenLabel(int row) {
        byte[] written = utf8(row);
        return CellText.string(written, 0, CellText.idEnd(written, 0, written.length));
    }

    public byte[] utf8(int row) {
        return isText(row)
                ? Arrays.copyOfRange(text, from(row), to(row))
                : string(row).getBytes(StandardCharsets.UTF_8);
    }

    /** The bytes of text, and eight for each item, that have been added since it was cleared. */
    public long bytes() {
        return textEnd + (items == null ? 0 : (long) Long.BYTES * items.size + items.bytes());
    }

    /**
     * Makes these the only cells, and returns the array in which the caller sets what {@link #value} gives. That of a text or a
     * list is a {@link #range}.
     */
    public long[] fill(byte kind, int count) {
        if (values.length < count) {
            values = new long[count];
            kinds = new byte[count];
        }
        size = count;
        Arrays.fill(kinds, 0, count, kind);
        return values;
    }

    /** As {@link #fill}, for trimmed ranges of a text that is not copied. They start as missing cells. */
    public long[] fillWithRanges(byte[] borrowed, int count) {
        clear(borrowed);
        Arrays.fill(fill(TEXT, count), 0, count, 0);
        return values;
    }

    public void setKind(int row, byte kind) {
        kinds[row] = kind;
    }

    private void add(byte kind, long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, 2 * size);
            kinds = Arrays.copyOf(kinds, 2 * size);
        }
        kinds[size] = kind;
        values[size++] = value;
    }

    public static long range(int from, int to) {
        return (long) from << Integer.SIZE | to;
    }

    private void makeRoomForText(int more) {
        if (more > ownText.length - textEnd) {
            ownText = Arrays.copyOf(ownText, Math.max(ownText.length / 2 * 3, Math.addExact(textEnd, more + 64)));
            text = ownText;
        }
    }
}
