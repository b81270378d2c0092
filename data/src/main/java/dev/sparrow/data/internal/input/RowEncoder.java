package dev.sparrow.data.internal.input;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BadRowException;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.data.internal.spelling.Spellings;
import dev.sparrow.model.internal.encoding.BadCellException;
import dev.sparrow.model.internal.encoding.CategoryEncoder;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.ColumnEncoder;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.NumberEncoder;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.encoding.TimeEncoder;
import dev.sparrow.model.internal.encoding.WeightEncoder;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A model's columns, bound to the cells and spellings of one file. Thread-safe. */
final class RowEncoder {
    private final ColumnEncoder[] encoders;
    private final int[] cells;
    private final int[] leads;
    private final Spelling[] spellings;

    private RowEncoder(ColumnEncoder[] encoders, int[] cells, Spellings file) {
        this.encoders = encoders;
        this.cells = cells;
        leads = ColumnEncoder.leadsOf(encoders);
        spellings = IntStream.range(0, encoders.length)
                .mapToObj(column -> switch (encoders[column]) {
                    case NumberEncoder _, WeightEncoder _ -> file.numbers(cells[column]);
                    case TimeEncoder _ -> file.dates(cells[column]);
                    default -> NumberSpelling.PLAIN;
                })
                .toArray(Spelling[]::new);
    }

    /** Refuses at once a file that lacks a column. */
    static List<RowEncoder> forEachFile(Log log, ModelSpec model, boolean withLabel, double negativeSampleRate) {
        List<ColumnEncoder> all = new ArrayList<>(
                withLabel ? ColumnEncoder.ofTarget(model.schema().label(), negativeSampleRate) : List.of());
        all.addAll(ColumnEncoder.of(model));
        ColumnEncoder[] encoders = all.toArray(ColumnEncoder[]::new);
        List<int[]> cells = log.locate(all.stream().map(ColumnEncoder::column).toList());
        return IntStream.range(0, cells.size())
                .mapToObj(part -> new RowEncoder(
                        encoders,
                        cells.get(part),
                        log.spellings().of(part, model.schema().spellings())))
                .toList();
    }

    /** Adds the cursor's row without ending it, or throws {@link BadRowException}. */
    void encode(CsvRows cursor, EncodedRows rows) {
        cursor.requireWellFormed();
        byte[] text = cursor.text();
        int column = 0;
        try {
            for (; column < encoders.length; column++) {
                int from = cursor.from(cells[column]);
                int to = cursor.to(cells[column]);
                // With so many kinds behind it, a call through the interface would not be inlined.
                if (encoders[column] instanceof CategoryEncoder category) {
                    category.encode(text, from, to, rows);
                } else if (leads[column] >= 0) {
                    ((NumberEncoder) encoders[column])
                            .encodeFromLead(number(cursor, leads[column]), number(cursor, column), rows);
                } else if (!(encoders[column] instanceof NumberEncoder number
                        && number.encodeIfPlain(text, from, to, spellings[column], rows))) {
                    encodeSpelt(cursor, column, from, to, rows);
                }
            }
        } catch (BadCellException e) {
            throw new BadRowException(place(cursor, column) + e.getMessage());
        }
    }

    /** NaN for a missing cell. */
    private double number(CsvRows cursor, int column) {
        var encoder = (NumberEncoder) encoders[column];
        int from = cursor.from(cells[column]);
        int to = cursor.to(cells[column]);
        try {
            if (spellings[column].isSurelyPlain(cursor.text(), from, to)) {
                return encoder.read(cursor.text(), from, to);
            }
            byte[] plain = respell(cursor, column, CellText.string(cursor.text(), from, to));
            return encoder.read(plain, 0, plain.length);
        } catch (BadCellException e) {
            throw new BadRowException(place(cursor, column) + e.getMessage());
        }
    }

    private void encodeSpelt(CsvRows cursor, int column, int from, int to, EncodedRows rows) {
        if (spellings[column].isSurelyPlain(cursor.text(), from, to)) {
            encoders[column].encode(cursor.text(), from, to, rows);
        } else {
            byte[] plain = respell(cursor, column, CellText.string(cursor.text(), from, to));
            encoders[column].encode(plain, 0, plain.length, rows);
        }
    }

    /** A doubt is no fault of the row, so it stops the run even when bad rows are skipped. */
    private byte[] respell(CsvRows cursor, int column, String cell) {
        return spellings[column]
                .toPlain(cell)
                .orElseThrow(() -> new BadInputException(
                        place(cursor, column) + Wording.quote(cell) + " " + spellings[column].doubt()))
                .getBytes(StandardCharsets.UTF_8);
    }

    private String place(CsvRows cursor, int column) {
        return cursor.place() + ", column " + Wording.quote(encoders[column].column()) + ": ";
    }
}
