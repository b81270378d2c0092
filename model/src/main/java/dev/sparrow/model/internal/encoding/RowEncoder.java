package dev.sparrow.model.internal.encoding;

import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.model.internal.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Takes a row of typed cells to an example, for training and scoring alike. Thread-safe. */
public final class RowEncoder {
    /** A cell that its column cannot take, or that could mean two things. */
    public static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final String column;

        private Fault(String column, RuntimeException cause) {
            super(cause.getMessage(), cause, false, false);
            this.column = column;
        }

        public String column() {
            return column;
        }

        public boolean isDoubt() {
            return getCause() instanceof DoubtfulCellException;
        }
    }

    private final ColumnEncoder[] encoders;
    private final List<String> columns;

    /** For each encoder, the place of its column among {@link #columns}, and that of its lead clock's encoder or -1. */
    private final int[] cellsOf;

    private final int[] leadOf;
    private final Spelling[] spellings;

    private final Optional<Ensemble> ensemble;

    /** Reads text as it is, until it is given {@link #spelt}. */
    public RowEncoder(List<ColumnEncoder> encoders, Optional<Ensemble> ensemble) {
        this.ensemble = ensemble;
        this.encoders = encoders.toArray(ColumnEncoder[]::new);
        Map<String, Integer> places = new LinkedHashMap<>();
        cellsOf = encoders.stream()
                .mapToInt(encoder -> places.computeIfAbsent(encoder.column(), _ -> places.size()))
                .toArray();
        columns = List.copyOf(places.keySet());
        List<String> numbers = encoders.stream()
                .map(encoder -> encoder instanceof NumberEncoder ? encoder.column() : "")
                .toList();
        leadOf = encoders.stream()
                .mapToInt(encoder -> encoder instanceof NumberEncoder number
                        ? number.lead()
                                .map(lead -> numbers.indexOf(lead.column()))
                                .orElse(-1)
                        : -1)
                .toArray();
        spellings = encoders.stream().map(_ -> NumberSpelling.PLAIN).toArray(Spelling[]::new);
    }

    private RowEncoder(RowEncoder plain, Spelling[] spellings) {
        encoders = plain.encoders;
        ensemble = plain.ensemble;
        columns = plain.columns;
        cellsOf = plain.cellsOf;
        leadOf = plain.leadOf;
        this.spellings = spellings;
    }

    /** The same for text whose numbers and dates are spelt so. Both functions take a place among {@link #columns}. */
    public RowEncoder spelt(IntFunction<Spelling> numbers, IntFunction<Spelling> dates) {
        return new RowEncoder(
                this,
                IntStream.range(0, encoders.length)
                        .mapToObj(at -> switch (encoders[at]) {
                            case NumberEncoder _, WeightEncoder _, NumericLabelEncoder _ -> numbers.apply(cellsOf[at]);
                            case TimeEncoder _ -> dates.apply(cellsOf[at]);
                            default -> NumberSpelling.PLAIN;
                        })
                        .toArray(Spelling[]::new));
    }

    /** The same for text that comes from no file, and is read as the model's files spelt it. */
    public RowEncoder speltAlone(Schema schema) {
        IntFunction<Spelling> known = column -> {
            KnownSpelling spelling = schema.spellings().get(columns.get(column));
            return spelling == null ? NumberSpelling.PLAIN : new LoneSpelling(spelling);
        };
        return spelt(
                column -> new UnitSpelling(
                        known.apply(column), () -> schema.units().getOrDefault(columns.get(column), "")),
                known);
    }

    /** The columns that it reads, each once, in the order in which it takes their cells. */
    public List<String> columns() {
        return columns;
    }

    /** Adds the row without ending it, or throws a {@link Fault}. */
    public void encode(Cells[] cells, int row, EncodedRows rows) {
        for (int at = 0; at < encoders.length; at++) {
            encode(at, cells, row, row, rows);
        }
        addDerived(rows);
    }

    /** Works out the usual cells of up to {@link UsualCells#ROWS} rows, for the method below. */
    public void findUsual(Cells[] cells, int[] rows, int count, UsualCells usual) {
        usual.clear(count, encoders.length);
        for (int at = 0; at < encoders.length; at++) {
            findUsual(at, cells, rows, count, usual);
        }
    }

    /** A quicker way to add a row, which has this index among those whose usual cells were found. */
    public void encode(Cells[] cells, int row, UsualCells usual, int index, EncodedRows rows) {
        for (int at = 0; (at = rows.addUsual(usual, index, at)) < encoders.length; at++) {
            encode(at, cells, row, row, rows);
        }
        addDerived(rows);
    }

    void findUsual(int at, Cells[] cells, int[] places, int count, UsualCells usual) {
        Cells own = cells[cellsOf[at]];
        if (encoders[at] instanceof CategoryEncoder category) {
            category.encodeUsual(own, places, count, usual, at);
        } else if (encoders[at] instanceof NumberEncoder number && leadOf[at] < 0) {
            number.encodeUsual(own, places, count, spellings[at], usual, at);
        } else if (encoders[at] instanceof MissingEncoder flag) {
            flag.encodeUsual(own, places, count, usual, at);
        }
    }

    /** Adds what follows from all columns together. */
    void addDerived(EncodedRows rows) {
        if (ensemble.isPresent()) {
            rows.addNumber(ensemble.get().numberFor(rows));
        }
    }

    /** The place among {@link #columns} of the encoder's column. */
    int columnOf(int encoder) {
        return cellsOf[encoder];
    }

    /** That of its lead clock, or else its own. */
    int leadColumnOf(int encoder) {
        return cellsOf[leadOf[encoder] < 0 ? encoder : leadOf[encoder]];
    }

    /** Calls one of the encoders. The cell of its lead clock, if it has one, is at {@code leadRow}. */
    void encode(int at, Cells[] cells, int row, int leadRow, EncodedRows rows) {
        Cells own = cells[cellsOf[at]];
        try {
            if (leadOf[at] >= 0) {
                ((NumberEncoder) encoders[at])
                        .encodeFromLead(number(leadOf[at], cells, leadRow), number(at, cells, row), rows);
            } else if (encoders[at] instanceof CategoryEncoder
                    || (encoders[at] instanceof NumberEncoder && NumberEncoder.isPlainNumber(own, row, spellings[at]))
                    || own.isPlain(row, spellings[at])) {
                encoders[at].encode(own, row, rows);
            } else {
                encoders[at].encode(respell(at, own, row), 0, rows);
            }
        } catch (BadCellException | DoubtfulCellException e) {
            throw new Fault(encoders[at].column(), e);
        }
    }

    /** NaN for a missing cell. */
    private double number(int at, Cells[] cells, int row) {
        var encoder = (NumberEncoder) encoders[at];
        Cells own = cells[cellsOf[at]];
        try {
            return own.isPlain(row, spellings[at]) ? encoder.read(own, row) : encoder.read(respell(at, own, row), 0);
        } catch (BadCellException | DoubtfulCellException e) {
            throw new Fault(encoder.column(), e);
        }
    }

    private Cells respell(int at, Cells own, int row) {
        String cell = own.string(row);
        return Cells.of(
                spellings[at].toPlain(cell).orElseThrow(() -> new DoubtfulCellException(cell, spellings[at].doubt())));
    }
}
