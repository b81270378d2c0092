package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Encodes maps of Java values as typed cells, so that they meet the very rules of training. For one thread. */
public final class ValueEncoder {
    /** Stands for the place of the shared row, which a message does not name. */
    private static final int SHARED = -1;

    private final RowEncoder encoder;

    /** By the encoder's columns. The names are interned, so that a map whose keys are constants finds them by identity. */
    private final String[] names;

    private final ColumnKeys keys;
    private final Column[] columns;
    private final @Nullable Object[] values;
    private final Cells[] cells;
    private final boolean[] shared;

    /** By the parts of the schema: where each one's numbers start in a row, and one more for the end. */
    private final int[] numberStarts;

    /** Likewise for their bags. */
    private final int[] bagStarts;

    private final boolean[] sameInAllRows;
    private final BitSet sharedBags = new BitSet();
    private @Nullable EncodedRows sharedRow;
    private int ownColumns;

    /** Crosses and trees read the shared bags too. */
    private final boolean needsWholeRows;

    public ValueEncoder(ModelSpec model) {
        var plain = new RowEncoder(ColumnEncoder.of(model), model.ensemble());
        needsWholeRows = model.ensemble().isPresent();
        names = plain.columns().stream().map(String::intern).toArray(String[]::new);
        keys = new ColumnKeys(names);
        IntFunction<Spelling> known = column -> {
            KnownSpelling spelling = model.schema().spellings().get(names[column]);
            return spelling == null ? NumberSpelling.PLAIN : new LoneSpelling(spelling);
        };
        Map<String, String> units = model.schema().units();
        encoder = plain.spelt(
                column -> new UnitSpelling(known.apply(column), () -> units.getOrDefault(names[column], "")), known);
        cells = Arrays.stream(names).map(_ -> new Cells()).toArray(Cells[]::new);
        values = new @Nullable Object[names.length];
        shared = new boolean[names.length];
        List<Column> parts = model.schema().columns().stream()
                .filter(column -> !(column instanceof Column.Ignored))
                .toList();
        columns = new Column[names.length];
        for (int at = parts.size() - 1; at >= 0; at--) {
            columns[encoder.columnOf(at)] = parts.get(at);
        }
        numberStarts = new int[parts.size() + 1];
        bagStarts = new int[parts.size() + 1];
        sameInAllRows = new boolean[parts.size()];
        for (int at = 0; at < parts.size(); at++) {
            numberStarts[at + 1] = numberStarts[at] + parts.get(at).numbers();
            bagStarts[at + 1] = bagStarts[at] + parts.get(at).bags();
        }
    }

    /**
     * Encodes the columns that the next rows have in common, as one row in which the others are blank.
     *
     * @param first the first of those rows. A key that it has exactly comes before a common one in another letter case
     */
    public void share(
            Map<String, ? extends @Nullable Object> common,
            Map<String, ? extends @Nullable Object> first,
            EncodedRows row) {
        sharedRow = row;
        sharedBags.clear();
        ownColumns = names.length;
        row.clear();
        Arrays.fill(shared, false);
        for (int column = 0; column < names.length && !common.isEmpty(); column++) {
            shareIfPresent(column, names[column], common);
        }
        if (common.size() > names.length - ownColumns) {
            for (String key : common.keySet()) {
                int column = keys.columnOf(key);
                if (column >= 0 && !shared[column] && !first.containsKey(names[column])) {
                    shareIfPresent(column, keys.find(column, common), common);
                }
            }
        }
        Arrays.fill(sameInAllRows, false);
        for (int at = 0; at < sameInAllRows.length && !common.isEmpty(); at++) {
            sameInAllRows[at] = shared[encoder.columnOf(at)] && shared[encoder.leadColumnOf(at)];
            if (sameInAllRows[at]) {
                encodePart(at, SHARED, row);
                sharedBags.set(bagStarts[at], bagStarts[at + 1]);
            } else {
                leaveBlank(at, null, row);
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
        // In a loop of their own, the map's cache misses overlap.
        for (int column = 0; column < names.length; column++) {
            values[column] = shared[column] ? null : row.get(names[column]);
        }
        for (int column = 0; column < names.length; column++) {
            if (!shared[column]) {
                fill(column, values[column] != null ? values[column] : absentValue(column, row, index), index);
            } else if (row.size() > ownColumns && row.containsKey(names[column])) {
                throw new BadInputException("Row " + index + " has the column " + Wording.quote(names[column])
                        + ", which is among the shared ones too.");
            }
        }
        for (int at = 0; at < sameInAllRows.length; at++) {
            if (sameInAllRows[at]) {
                leaveBlank(at, sharedRow, rows);
            } else {
                encodePart(at, index, rows);
            }
        }
        encoder.addDerived(rows);
        rows.endRow();
    }

    private void shareIfPresent(int column, String key, Map<String, ? extends @Nullable Object> common) {
        if (common.containsKey(key)) {
            shared[column] = true;
            ownColumns--;
            fill(column, common.get(key), SHARED);
        }
    }

    private @Nullable Object absentValue(int column, Map<String, ? extends @Nullable Object> row, int index) {
        return row.containsKey(names[column]) ? null : valueInAnyCase(column, row, index);
    }

    private @Nullable Object valueInAnyCase(int column, Map<String, ? extends @Nullable Object> row, int index) {
        String name = keys.find(column, row);
        Object value = row.get(name);
        if (value == null && !row.containsKey(name)) {
            throw new BadInputException("Row " + index + " has no column " + Wording.quote(name) + "."
                    + Wording.didYouMean(name, row.keySet()).replaceFirst("Did you mean (.*)\\?", "Is $1 misspelt?")
                    + " For a missing value, give null or an empty string.");
        }
        return value;
    }

    private void fill(int column, @Nullable Object value, int index) {
        cells[column].clear();
        try {
            JavaValues.add(value, columns[column], cells[column]);
        } catch (BadCellException e) {
            throw located(names[column], index, e);
        }
    }

    private void encodePart(int at, int index, EncodedRows rows) {
        try {
            encoder.encode(at, cells, 0, rows);
        } catch (RowEncoder.Fault e) {
            throw located(e.column(), index, e);
        }
    }

    /** The numbers are those of the source's only row, or else 0. */
    private void leaveBlank(int at, @Nullable EncodedRows source, EncodedRows rows) {
        for (int number = numberStarts[at]; number < numberStarts[at + 1]; number++) {
            rows.addNumber(source == null ? 0 : source.number(number));
        }
        for (int bag = bagStarts[at]; bag < bagStarts[at + 1]; bag++) {
            if (source != null && needsWholeRows) {
                rows.addIdsOf(source, bag);
            }
            rows.endBag();
        }
    }

    private BadInputException located(String name, int index, RuntimeException fault) {
        boolean isShared = shared[Arrays.asList(names).indexOf(name)];
        return new BadInputException(
                (isShared ? "The shared" : "Row " + index + ",") + " column " + Wording.quote(name) + ": "
                        + fault.getMessage(),
                fault);
    }
}
