package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.hash.Hashes;
import dev.sparrow.model.internal.schema.Column;
import java.nio.charset.StandardCharsets;

/** An empty cell is an empty bag, and the empty items of a list are left out. */
final class CategoryEncoder implements ColumnEncoder {
    private final String column;
    private final TableSpec table;
    private final byte[] separator;

    CategoryEncoder(Column.Category category, TableSpec table) {
        this.column = category.name();
        this.table = table;
        separator = category.separator().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public String column() {
        return column;
    }

    @Override
    public void encode(byte[] text, int from, int to, EncodedRows rows) {
        if (separator.length == 0) {
            add(text, from, to, rows);
        } else {
            for (int start = from; start < to; ) {
                int end = CellText.find(separator, text, start, to);
                int first = CellText.skipSpace(text, start, end);
                add(text, first, CellText.dropSpace(text, first, end), rows);
                start = end + separator.length;
            }
        }
        rows.endBag();
    }

    /** Does what {@link #encode} would with a run of digits, if that is always one hashed id. Returns whether it did. */
    boolean encodeDigits(byte[] text, int from, int to, EncodedRows rows) {
        if (separator.length > 0 || table.ids() == IdMapping.IDENTITY) {
            return false;
        }
        rows.addId(Hashes.text(text, from, to));
        rows.endBag();
        return true;
    }

    private void add(byte[] text, int from, int to, EncodedRows rows) {
        if (from < to) {
            rows.addId(table.ids() == IdMapping.IDENTITY ? row(text, from, to) : CellText.id(text, from, to));
        }
    }

    private long row(byte[] text, int from, int to) {
        long row = CellText.row(text, from, to, table.rows());
        if (row < 0) {
            throw new BadCellException(
                    text,
                    from,
                    to,
                    "is outside the identity table " + Wording.quote(table.name())
                            + ", whose ids are the whole numbers from 0 to " + (table.rows() - 1)
                            + ". Train with a larger "
                            + Wording.key("tables", table.name(), "rows") + ", or with "
                            + Wording.key("tables", table.name(), "ids") + " = hash.");
        }
        return row;
    }
}
