package dev.sparrow.data.internal.input;

import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.data.internal.spelling.Spellings;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.ColumnEncoder;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.RowEncoder;
import dev.sparrow.model.internal.encoding.UsualCells;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A model's columns, bound to the cells and spellings of each file of a log. Thread-safe. */
public final class DatasetEncoder {
    private static final ThreadLocal<UsualCells> USUAL = ThreadLocal.withInitial(UsualCells::new);

    private final RowEncoder plain;
    private final Projection projection;
    private final List<RowEncoder> byFile;
    private final int[] extraPlaces;

    /** Refuses at once a file that lacks a column. The extra ones are read too, and may be among the model's. */
    public DatasetEncoder(
            Dataset dataset, ModelSpec model, boolean withLabel, double negativeSampleRate, List<String> extra) {
        List<ColumnEncoder> all = new ArrayList<>(
                withLabel ? ColumnEncoder.ofTargets(model.schema().targets(), negativeSampleRate) : List.of());
        List<ColumnEncoder> features = ColumnEncoder.of(model);
        all.addAll(features);
        plain = new RowEncoder(all, model.ensemble());
        List<String> columns = new ArrayList<>(plain.columns());
        extraPlaces = extra.stream()
                .mapToInt(name -> placeOf(name, columns, dataset.header()))
                .toArray();
        projection = new Projection(dataset, columns);
        List<String> inputs =
                features.stream().map(ColumnEncoder::column).distinct().toList();
        dataset.files().forEach(part -> part.requireAny(inputs));
        byFile = dataset.files().stream()
                .map(part -> {
                    Spellings file = dataset.spellings().of(part.index(), model.schema());
                    return plain.spelt(
                            column -> file.numbers(projection.placeIn(part, column)),
                            column -> file.dates(projection.placeIn(part, column)));
                })
                .toList();
    }

    /** For cells that no file's spelling applies to. */
    RowEncoder plain() {
        return plain;
    }

    public Projection projection() {
        return projection;
    }

    /** The cells of the extra columns, as text. */
    List<String> extraCells(CellBlock cells, int row) {
        return Arrays.stream(extraPlaces)
                .mapToObj(column -> cells.column(column).string(row))
                .toList();
    }

    /** The cells of one of the extra columns. */
    public Cells extraColumn(CellBlock cells, int index) {
        return cells.column(extraPlaces[index]);
    }

    /** Adds the rows in {@code checked}, and drops those that are not {@code taken}. Throws {@link BadRowException} at a bad one. */
    void encode(CellBlock cells, RowMask checked, RowMask taken, EncodedRows rows) {
        RowEncoder encoder = encoderOf(cells);
        UsualCells usual = USUAL.get();
        int[] some = new int[UsualCells.ROWS];
        int offset = cells.piece().offset();
        for (int row = 0, end = cells.piece().rows(); row < end; ) {
            int count = 0;
            for (; row < end && count < some.length; row++) {
                some[count] = row;
                count += checked.has(offset + row) ? 1 : 0;
            }
            encoder.findUsual(cells.columns(), some, count, usual);
            for (int index = 0; index < count; index++) {
                cells.requireWellFormed(some[index]);
                try {
                    encoder.encode(cells.columns(), some[index], usual, index, rows);
                } catch (RowEncoder.Fault fault) {
                    throw refusal(cells, some[index], fault);
                }
                if (taken.has(offset + some[index])) {
                    rows.endRow();
                } else {
                    rows.dropRow();
                }
            }
        }
    }

    /** Adds the row without ending it, or throws {@link BadRowException}. */
    public void encode(CellBlock cells, int row, EncodedRows rows) {
        cells.requireWellFormed(row);
        try {
            encoderOf(cells).encode(cells.columns(), row, rows);
        } catch (RowEncoder.Fault fault) {
            throw refusal(cells, row, fault);
        }
    }

    private RowEncoder encoderOf(CellBlock cells) {
        return byFile.get(cells.piece().part().index());
    }

    private static RuntimeException refusal(CellBlock cells, int row, RowEncoder.Fault fault) {
        String message = cells.place(row, fault.column()) + fault.getMessage();
        return fault.isDoubt() ? new BadInputException(message, fault) : new BadRowException(message);
    }

    /** Adds the column unless it is there, perhaps in another letter case. */
    private static int placeOf(String name, List<String> columns, Header header) {
        int place = columns.stream().map(header::spelling).toList().indexOf(header.spelling(name));
        if (place < 0) {
            columns.add(name);
        }
        return place < 0 ? columns.size() - 1 : place;
    }
}
