package dev.sparrow.model.internal.encoding;

import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes the rows of a call by the very rules of training, and the columns that they share only once. For one thread. */
public final class ValueEncoder {
    private final RowEncoder encoder;

    /** By the parts of the schema: where each one's numbers start in a row, and one more for the end. */
    private final int[] numberStarts;

    /** Likewise for their bags. */
    private final int[] bagStarts;

    private final boolean[] sameInAllRows;
    private final BitSet sharedBags = new BitSet();
    private final EncodedRows sharedRow;
    private final UsualCells usual = new UsualCells();

    /** Crosses and trees read the shared bags too. */
    private final boolean needsWholeRows;

    public ValueEncoder(ModelSpec model) {
        var plain = new RowEncoder(ColumnEncoder.of(model), model.ensemble());
        needsWholeRows = model.ensemble().isPresent();
        encoder = plain.speltAlone(model.schema());
        sharedRow = new EncodedRows(model.rowFormat(), 1);
        List<Column> parts = model.schema().columns().stream()
                .filter(column -> !(column instanceof Column.Ignored))
                .toList();
        numberStarts = new int[parts.size() + 1];
        bagStarts = new int[parts.size() + 1];
        sameInAllRows = new boolean[parts.size()];
        for (int at = 0; at < parts.size(); at++) {
            numberStarts[at + 1] = numberStarts[at] + parts.get(at).numbers();
            bagStarts[at + 1] = bagStarts[at] + parts.get(at).bags();
        }
    }

    /** Encodes the columns that the rows have in common, as one row in which the others are blank. It comes before the rows. */
    public EncodedRows share(CallRows source) {
        sharedBags.clear();
        sharedRow.clear();
        boolean any = false;
        for (int at = 0; at < sameInAllRows.length; at++) {
            sameInAllRows[at] = source.shared[encoder.columnOf(at)] && source.shared[encoder.leadColumnOf(at)];
            any |= sameInAllRows[at];
        }
        for (int at = 0; at < sameInAllRows.length && any; at++) {
            if (sameInAllRows[at]) {
                encodePart(at, source, 0, UnscorableRowException.SHARED, sharedRow);
                sharedBags.set(bagStarts[at], bagStarts[at + 1]);
            } else {
                leaveBlank(at, null, sharedRow);
            }
        }
        sharedRow.endRow();
        return sharedRow;
    }

    /** The features that the rows leave empty, because the shared row has them. */
    public BitSet sharedBags() {
        return sharedBags;
    }

    /** Adds the source's next rows, up to {@link UsualCells#ROWS}. Throws {@link UnscorableRowException}. */
    public void encode(CallRows source, int first, int count, EncodedRows rows) {
        source.moveTo(first, count);
        usual.clear(count, sameInAllRows.length);
        for (int at = 0; at < sameInAllRows.length; at++) {
            int column = encoder.columnOf(at);
            if (!source.shared[column]) {
                encoder.findUsual(at, source.cells, source.places[column], count, usual);
            }
        }
        for (int row = 0; row < count; row++) {
            for (int at = 0; at < sameInAllRows.length; at++) {
                if (sameInAllRows[at]) {
                    leaveBlank(at, sharedRow, rows);
                } else if (usual.parts(usual.indexOf(row, at)) == 0) {
                    encodePart(at, source, row, first + row, rows);
                } else {
                    at = rows.addUsual(usual, row, at) - 1;
                }
            }
            encoder.addDerived(rows);
            rows.endRow();
        }
    }

    /** The row is one of those at hand, and has this index in the call. */
    private void encodePart(int at, CallRows source, int row, int index, EncodedRows rows) {
        try {
            encoder.encode(
                    at,
                    source.cells,
                    source.place(encoder.columnOf(at), row),
                    source.place(encoder.leadColumnOf(at), row),
                    rows);
        } catch (RowEncoder.Fault e) {
            boolean isShared = source.shared[source.columns.exactly(e.column())];
            throw UnscorableRowException.at(
                    isShared ? UnscorableRowException.SHARED : index, e.column(), e.getMessage());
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
}
