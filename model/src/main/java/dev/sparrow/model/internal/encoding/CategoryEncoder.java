package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.hash.Hashes;
import dev.sparrow.model.internal.schema.Column;
import java.nio.charset.StandardCharsets;

/** A missing value is an empty bag, and the missing items of a list are left out. */
public final class CategoryEncoder implements ColumnEncoder {
    private static final byte[] ITEM_MARK = {CellText.ITEM_MARK};

    private final String column;
    private final TableSpec table;
    private final byte[] separator;
    private final boolean hashesOneId;

    /** A bit for each of {@link CellText#NULL_WORDS} that is an id here. */
    private final int literals;

    CategoryEncoder(Column.Category category, TableSpec table) {
        this.column = category.name();
        this.table = table;
        separator = category.separator().getBytes(StandardCharsets.UTF_8);
        hashesOneId = separator.length == 0 && table.ids() != IdMapping.IDENTITY;
        literals = CellText.nullWordBits(category.literals());
    }

    @Override
    public String column() {
        return column;
    }

    @Override
    public void encode(byte[] text, int from, int to, EncodedRows rows) {
        if (hashesOneId && CellText.isSurelyItsOwnId(text, from, to)) {
            rows.addBag(Hashes.text(text, from, to));
        } else {
            encodeAny(text, from, to, rows);
        }
    }

    private void encodeAny(byte[] text, int from, int to, EncodedRows rows) {
        if (CellText.isMarkedList(text, from, to)) {
            if (separator.length == 0 && CellText.find(ITEM_MARK, text, from + 1, to) < to) {
                throw new BadCellException(text, from, to, "is a list, but the model takes one value here.");
            }
            addItems(ITEM_MARK, text, from + 1, to, rows);
        } else if (separator.length == 0) {
            add(text, from, to, rows);
        } else {
            addItems(separator, text, from, to, rows);
        }
        rows.endBag();
    }

    /** Does what {@link #encode} would with a run of digits, if that is always one hashed id. Returns whether it did. */
    boolean encodeDigits(byte[] text, int from, int to, EncodedRows rows) {
        if (!hashesOneId) {
            return false;
        }
        rows.addBag(Hashes.text(text, from, to));
        return true;
    }

    private void addItems(byte[] between, byte[] text, int from, int to, EncodedRows rows) {
        int limit = rows.idCount() + CellText.LONGEST_LIST;
        for (int start = from; start < to; ) {
            int end = CellText.find(between, text, start, to);
            int first = CellText.skipSpace(text, start, end);
            add(text, first, CellText.dropSpace(text, first, end), rows);
            if (rows.idCount() > limit) {
                throw new BadCellException(
                        text,
                        from,
                        to,
                        "is a list of more than " + Wording.count(CellText.LONGEST_LIST)
                                + " items, which is the limit. Shorten it, say to its latest items.");
            }
            start = end + between.length;
        }
    }

    private void add(byte[] text, int from, int to, EncodedRows rows) {
        if (from < to && (CellText.nullWordBit(text, from, to) & ~literals) == 0) {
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
