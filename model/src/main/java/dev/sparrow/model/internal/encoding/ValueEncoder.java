package dev.sparrow.model.internal.encoding;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes Java values by writing them as the text that a log would hold, so that they meet the very rules of training. For one thread. */
public final class ValueEncoder {
    private static final int SHARED = -1;

    private final ColumnEncoder[] encoders;
    private final Column[] columns;

    /** Interned, so that a map whose keys are constants finds them by identity. */
    private final String[] names;

    /** For each column, the place of its number and of its bag in a row, or -1. */
    private final int[] numberOf;

    private final int[] bagOf;
    private final @Nullable KnownSpelling[] spellings;
    private final boolean[] hashesOneId;
    private final boolean[] shared;

    /** For each column, the place of its lead clock, or -1. */
    private final int[] leadOf;

    /** The shared times whose lead, or whose followers, come with each row. */
    private final double[] sharedTimes;

    private final BitSet sharedBags = new BitSet();
    private @Nullable EncodedRows sharedRow;
    private int ownColumns;
    private byte[] text = new byte[256];
    private int length;

    public ValueEncoder(ModelSpec model) {
        encoders = ColumnEncoder.of(model).toArray(ColumnEncoder[]::new);
        columns = model.schema().columns().stream()
                .filter(column -> !(column instanceof Column.Ignored))
                .toArray(Column[]::new);
        names = Arrays.stream(columns).map(column -> column.name().intern()).toArray(String[]::new);
        spellings = new KnownSpelling[columns.length];
        shared = new boolean[columns.length];
        leadOf = ColumnEncoder.leadsOf(encoders);
        sharedTimes = new double[columns.length];
        numberOf = new int[columns.length];
        bagOf = new int[columns.length];
        hashesOneId = new boolean[columns.length];
        Map<String, TableSpec> tables = model.tablesByName();
        for (int at = 0, numbers = 0, bags = 0; at < columns.length; at++) {
            hashesOneId[at] = columns[at] instanceof Column.Category category
                    && !category.isList()
                    && requireNonNull(tables.get(category.table())).ids() != IdMapping.IDENTITY;
            if (!(columns[at] instanceof Column.Missing)) {
                spellings[at] = model.schema().spellings().get(names[at]);
            }
            numberOf[at] = columns[at].givesNumber() ? numbers++ : -1;
            bagOf[at] = columns[at].bag().isPresent() ? bags++ : -1;
        }
    }

    /** Encodes the columns that the next rows have in common, as one row in which the others are blank. */
    public void share(Map<String, ? extends @Nullable Object> common, EncodedRows row) {
        sharedRow = row;
        sharedBags.clear();
        ownColumns = 0;
        row.clear();
        for (int at = 0; at < names.length; at++) {
            shared[at] = !common.isEmpty() && common.containsKey(names[at]);
            ownColumns += shared[at] || (at > 0 && names[at].equals(names[at - 1])) ? 0 : 1;
        }
        for (int at = 0; at < names.length && !common.isEmpty(); at++) {
            int lead = leadOf[at];
            if (lead >= 0) {
                shareTime(lead, common);
                shareTime(at, common);
            }
            if (!isSameInAllRows(at)) {
                leaveBlank(at, 0, row);
                continue;
            }
            if (lead >= 0) {
                ((NumberEncoder) encoders[at]).encodeFromLead(sharedTimes[lead], sharedTimes[at], row);
            } else {
                encodeValue(at, common.get(names[at]), SHARED, row);
            }
            if (bagOf[at] >= 0) {
                sharedBags.set(bagOf[at]);
            }
        }
        row.endRow();
    }

    /** The features that the rows leave empty, because the shared row has them. */
    public BitSet sharedBags() {
        return sharedBags;
    }

    /** {@code index} is the row's place in the caller's list, for messages. */
    public void encode(Map<String, ? extends @Nullable Object> row, int index, EncodedRows rows) {
        for (int at = 0; at < names.length; at++) {
            if (shared[at] && row.size() > ownColumns && row.containsKey(names[at])) {
                throw new BadInputException("Row " + index + " has the column " + Wording.quote(names[at])
                        + ", which is among the shared ones too.");
            }
            if (isSameInAllRows(at)) {
                leaveBlank(at, numberOf[at] < 0 ? 0 : requireNonNull(sharedRow).number(numberOf[at]), rows);
            } else if (leadOf[at] >= 0) {
                ((NumberEncoder) encoders[at]).encodeFromLead(time(leadOf[at], row, index), time(at, row, index), rows);
            } else {
                encodeValue(at, valueOf(at, row, index), index, rows);
            }
        }
        rows.endRow();
    }

    private boolean isSameInAllRows(int at) {
        return shared[at] && (leadOf[at] < 0 || shared[leadOf[at]]);
    }

    private @Nullable Object valueOf(int at, Map<String, ? extends @Nullable Object> row, int index) {
        Object value = row.get(names[at]);
        if (value == null && !row.containsKey(names[at])) {
            throw new BadInputException("Row " + index + " has no column " + Wording.quote(names[at]) + "."
                    + Wording.didYouMean(names[at], row.keySet())
                            .replaceFirst("Did you mean (.*)\\?", "Is $1 misspelt?")
                    + " For a missing value, give null or an empty string.");
        }
        return value;
    }

    private void shareTime(int at, Map<String, ? extends @Nullable Object> common) {
        if (shared[at]) {
            sharedTimes[at] = readNumber(at, common.get(names[at]), SHARED);
        }
    }

    private double time(int at, Map<String, ? extends @Nullable Object> row, int index) {
        return shared[at] ? sharedTimes[at] : readNumber(at, valueOf(at, row, index), index);
    }

    /** NaN for a missing value. */
    private double readNumber(int at, @Nullable Object value, int index) {
        if (value instanceof Long || value instanceof Integer) {
            return ((Number) value).doubleValue();
        }
        try {
            length = 0;
            write(value, columns[at]);
            int from = CellText.skipSpace(text, 0, length);
            int to = CellText.dropSpace(text, from, length);
            var number = (NumberEncoder) encoders[at];
            KnownSpelling spelling = spellings[at];
            if (spelling == null
                    || !(value instanceof CharSequence)
                    || NumberEncoder.isPlain(CellText.number(text, from, to), text, from, to, spelling)) {
                return number.read(text, from, to);
            }
            byte[] plain = respell(spelling, from, to);
            return number.read(plain, 0, plain.length);
        } catch (BadCellException e) {
            throw located(e, at, index);
        }
    }

    private void encodeValue(int at, @Nullable Object value, int index, EncodedRows rows) {
        if (encoders[at] instanceof MissingEncoder flag
                && (flag.ofBag() || value instanceof Long || value instanceof Integer)) {
            rows.addNumber(flag.ofBag() && rows.lastBagIsEmpty() ? 1 : 0);
            return;
        }
        boolean done = value instanceof Long whole
                ? encodeWhole(at, whole, rows)
                : value instanceof Integer small && encodeWhole(at, small, rows);
        if (!done) {
            encodeAsText(at, value, index, rows);
        }
    }

    private void leaveBlank(int at, float number, EncodedRows rows) {
        if (numberOf[at] >= 0) {
            rows.addNumber(number);
        }
        if (bagOf[at] >= 0) {
            rows.endBag();
        }
    }

    /** The short way for the commonest values. Returns false if the column needs the long one. */
    private boolean encodeWhole(int at, long value, EncodedRows rows) {
        if (hashesOneId[at] && ShortIds.isShort(value)) {
            rows.addBag(ShortIds.hash(value));
            return true;
        }
        if (encoders[at] instanceof NumberEncoder number) {
            return number.encodeWhole(value, rows);
        }
        length = 0;
        writeText(Long.toString(value));
        return encoders[at] instanceof CategoryEncoder category && category.encodeDigits(text, 0, length, rows);
    }

    private void encodeAsText(int at, @Nullable Object value, int index, EncodedRows rows) {
        try {
            length = 0;
            write(value, columns[at]);
            int from = CellText.skipSpace(text, 0, length);
            int to = CellText.dropSpace(text, from, length);
            KnownSpelling spelling = spellings[at];
            if (spelling != null && (value instanceof CharSequence)) {
                encodeSpelt(encoders[at], spelling, from, to, rows);
            } else {
                encoders[at].encode(text, from, to, rows);
            }
        } catch (BadCellException e) {
            throw located(e, at, index);
        }
    }

    private BadInputException located(BadCellException e, int at, int index) {
        return new BadInputException(
                (index == SHARED ? "The shared" : "Row " + index + ",") + " column " + Wording.quote(names[at]) + ": "
                        + e.getMessage(),
                e);
    }

    private void encodeSpelt(ColumnEncoder encoder, KnownSpelling spelling, int from, int to, EncodedRows rows) {
        if (encoder instanceof NumberEncoder number
                ? number.encodeIfPlain(text, from, to, spelling, rows)
                : encoder instanceof TimeEncoder time && time.encodeIfPlain(text, from, to, rows)) {
            return;
        }
        byte[] plain = respell(spelling, from, to);
        encoder.encode(plain, 0, plain.length, rows);
    }

    private byte[] respell(KnownSpelling spelling, int from, int to) {
        String cell = CellText.string(text, from, to);
        return spelling.toPlainAlone(cell)
                .orElseThrow(
                        () -> refusal(
                                cell,
                                spelling instanceof NumberSpelling
                                        ? "could have a decimal mark or a thousands separator, and the training files did not show which. Give a Java number."
                                        : "could start with the day or with the month, and the training files did not show which. Give a java.time value, or write it like 2024-01-31."))
                .getBytes(StandardCharsets.UTF_8);
    }

    private void write(@Nullable Object value, Column column) {
        if (value instanceof String string) {
            writeText(string);
        } else if (value instanceof Long || value instanceof Integer) {
            writeText(value.toString());
        } else if (value != null) {
            writeOther(value, column);
        }
    }

    private void writeOther(Object value, Column column) {
        switch (value) {
            case Iterable<?> items -> writeList(items, column);
            case Object[] items -> writeList(Arrays.asList(items), column);
            case long[] items -> writeList(Arrays.stream(items).boxed().toList(), column);
            case int[] items -> writeList(Arrays.stream(items).boxed().toList(), column);
            case Double _, Float _
            when column instanceof Column.Category && ValueText.hasLostDigits((Number) value) ->
                throw refusal(
                        value.toString(),
                        "is too large to be an id in floating point, which has lost its last digits. Give a long or text.");
            default ->
                writeText(
                        ValueText.of(value)
                                .orElseThrow(
                                        () -> refusal(
                                                value.getClass().getName(),
                                                "is no kind of value that a log holds. Give text, a number, a java.time value or a list.")));
        }
    }

    private void writeList(Iterable<?> items, Column column) {
        if (!(column instanceof Column.Category category && category.isList())) {
            throw refusal(items.toString(), "is a list, but the model takes one value here.");
        }
        for (Object item : items) {
            if (item instanceof Iterable<?>
                    || item instanceof Object[]
                    || item instanceof long[]
                    || item instanceof int[]) {
                throw refusal(item.getClass().getName(), "is a list inside a list.");
            }
            makeRoom(1);
            text[length++] = CellText.ITEM_MARK;
            write(item, column);
        }
    }

    private void writeText(String string) {
        makeRoom(string.length());
        int bits = 0;
        for (int i = 0; i < string.length(); i++) {
            bits |= string.charAt(i);
            text[length + i] = (byte) string.charAt(i);
        }
        if (bits < 0x80) {
            length += string.length();
            return;
        }
        byte[] utf8 = string.getBytes(StandardCharsets.UTF_8);
        makeRoom(utf8.length);
        System.arraycopy(utf8, 0, text, length, utf8.length);
        length += utf8.length;
    }

    private void makeRoom(int more) {
        if (more > text.length - length) {
            text = Arrays.copyOf(text, Math.max(2 * text.length, Math.addExact(length, more)));
        }
    }

    private static BadCellException refusal(String value, String complaint) {
        byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
        return new BadCellException(utf8, 0, utf8.length, complaint);
    }
}
