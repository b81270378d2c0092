package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.WeightScales;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A missing value is an empty bag, and the missing items of a list are left out. */
public final class CategoryEncoder implements ColumnEncoder {

    private final String column;
    private final TableSpec table;
    /** Null unless the column holds lists. */
    private final @Nullable ListReader lists;

    /** The ids whose weights are numbers of their own, and then those that have a scale of their own. */
    private final IdPlaces special;

    private final int numbers;
    private final WeightScales.Scale[] scales;
    private final WeightScales.Scale usualScale;

    /** 0 unless the column is a history. */
    private final int positions;

    private final boolean isHashed;
    private final boolean hashesOneId;

    /** A bit for each of {@link CellText#NULL_WORDS} that is an id here. */
    private final int literals;

    /** {@code numberIds} are those of the column's {@link Column.Item}s. */
    CategoryEncoder(Column.Category category, List<String> numberIds, TableSpec table) {
        this.column = category.name();
        this.table = table;
        lists = category.isList() ? ListReader.of(category) : null;
        WeightScales weights = category.weights().orElse(WeightScales.NONE);
        special = new IdPlaces(Stream.concat(numberIds.stream(), weights.byId().keySet().stream())
                .toList());
        numbers = numberIds.size();
        scales = weights.byId().values().toArray(WeightScales.Scale[]::new);
        usualScale = weights.usual();
        isHashed = table.ids() != IdMapping.IDENTITY;
        positions = category.history().isPresent() ? category.bags() : 0;
        hashesOneId = lists == null && isHashed && positions == 0;
        literals = CellText.nullWordBits(category.literals());
    }

    /** The id by which a table knows this text. Refuses one that is outside an identity table. */
    public static long keyOf(String id, TableSpec table) {
        Cells cell = Cells.of(id);
        if (table.ids() != IdMapping.IDENTITY) {
            return cell.id(0);
        }
        long row = CellText.row(cell.text(), cell.from(0), cell.to(0), table.rows());
        if (row < 0) {
            throw new BadInputException(String.valueOf(outsideTable(id, table).getMessage()));
        }
        return row;
    }

    @Override
    public String column() {
        return column;
    }

    /** Fills in the cells at so many places, as those of this encoder. */
    void encodeUsual(Cells cells, int[] places, int count, UsualCells usual, int encoder) {
        byte[] text = cells.text();
        for (int row = 0; row < count && hashesOneId; row++) {
            int place = places[row];
            if (cells.kind(place) == Cells.WHOLE) {
                usual.set(row, encoder, UsualCells.BAG | UsualCells.ID, 0, WholeIds.hash(cells.value(place)));
            } else if (cells.isText(place)) {
                int from = cells.from(place);
                int to = cells.to(place);
                if (isId(text, from, to)) {
                    usual.set(row, encoder, UsualCells.BAG | UsualCells.ID, 0, CellText.id(text, from, to));
                } else {
                    usual.set(row, encoder, UsualCells.BAG, 0, 0);
                }
            }
        }
    }

    @Override
    public void encode(Cells cells, int row, EncodedRows rows) {
        if (lists != null) {
            addList(lists, cells, row, rows);
        } else if (cells.kind(row) != Cells.LIST) {
            addItem(cells, row, rows);
        } else if (cells.to(row) - cells.from(row) > 1) {
            throw BadCellException.ofList(cells.string(row));
        } else if (cells.items().weightOr1(cells.from(row)) != 1) {
            throw ListReader.unexpectedWeight(column, cells.string(row));
        } else {
            addItem(cells.items(), cells.from(row), rows);
        }
        if (positions == 0) {
            rows.endBag();
        } else {
            rows.addNumber((float) rows.endHistory(positions) / positions);
        }
    }

    private void addList(ListReader reader, Cells cells, int row, EncodedRows rows) {
        Cells items = reader.read(cells, row);
        int limit = rows.idCount() + CellText.LONGEST_LIST;
        if (reader.isWeighted()) {
            addWeighted(items, rows);
        } else {
            for (int item = 0; item < items.size() && rows.idCount() <= limit; item++) {
                addItem(items, item, rows);
            }
        }
        if (rows.idCount() > limit) {
            throw new BadCellException(
                    cells.string(row),
                    "is a list of more than " + Wording.count(CellText.LONGEST_LIST)
                            + " items, which is the limit. Shorten it, say to its latest items.");
        }
    }

    /** An id that weighs nothing is not in the list. */
    private void addWeighted(Cells items, EncodedRows rows) {
        double[] values = rows.clearItemNumbers(numbers);
        for (int item = 0; item < items.size(); item++) {
            float weight = items.weightOr1(item);
            int place = special.size() == 0 ? -1 : special.find(items.id(item));
            int before = rows.idCount();
            if (place >= 0 && place < numbers) {
                values[place] += weight;
            } else if (weight != 0) {
                addItem(items, item, rows);
            }
            if (rows.idCount() > before) {
                rows.weighLastId((place < 0 ? usualScale : scales[place - numbers]).apply(weight));
            }
        }
    }

    private void addItem(Cells cells, int row, EncodedRows rows) {
        if (cells.isText(row)) {
            add(cells.text(), cells.from(row), cells.to(row), rows);
        } else if (isHashed) {
            rows.addId(cells.id(row));
        } else if (cells.kind(row) == Cells.WHOLE && cells.value(row) >= 0 && cells.value(row) < table.rows()) {
            rows.addId(cells.value(row));
        } else {
            throw outsideTable(cells.string(row), table);
        }
    }

    private boolean isId(byte[] text, int from, int to) {
        return from < to && (CellText.nullWordBit(text, from, to) & ~literals) == 0;
    }

    private void add(byte[] text, int from, int to, EncodedRows rows) {
        if (isId(text, from, to)) {
            rows.addId(isHashed ? CellText.id(text, from, to) : row(text, from, to));
        }
    }

    private long row(byte[] text, int from, int to) {
        long row = CellText.row(text, from, to, table.rows());
        if (row < 0) {
            throw outsideTable(CellText.string(text, from, to), table);
        }
        return row;
    }

    private static BadCellException outsideTable(String cell, TableSpec table) {
        return new BadCellException(
                cell,
                "is outside the identity table " + Wording.quote(table.name())
                        + ", whose ids are the whole numbers from 0 to " + (table.rows() - 1)
                        + ". Train with a larger " + Wording.key("tables", table.name(), "rows") + ", or with "
                        + Wording.key("tables", table.name(), "ids") + " = hash.");
    }
}
