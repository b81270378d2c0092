package dev.sparrow.data.internal.events;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.encoding.TimeText;
import java.util.List;

/** Reads a column of times, as longs that compare as they do. A time is a date, a date-time, or any number that grows. */
final class EventTimes {
    /** Before every other. */
    static final long MISSING = Long.MIN_VALUE;

    private final String column;
    private final int place;
    private final List<Spelling> spellingByFile;

    /** The column has this place in the projection. */
    EventTimes(Dataset dataset, Projection projection, String column, int place) {
        this.column = column;
        this.place = place;
        spellingByFile = dataset.files().stream()
                .map(part -> dataset.spellings().of(part.index()).likely(projection.placeIn(part, place)))
                .toList();
    }

    /** It throws {@link BadRowException} for a cell that is no time. */
    long read(CellBlock block, int row) {
        Cells cells = block.column(place);
        if (cells.isMissingNumber(row)) {
            return MISSING;
        }
        Spelling spelling = spellingByFile.get(block.piece().part().index());
        double time = cells.isPlain(row, spelling) ? timeOf(cells, row) : timeOf(respelt(block, row, spelling), 0);
        if (Double.isNaN(time)) {
            throw new BadRowException(
                    block.place(row, column) + Wording.quote(cells.string(row)) + " is neither a date nor a number.");
        }
        // Adding zero turns -0.0 into 0.0.
        long bits = Double.doubleToLongBits(time + 0.0);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private static double timeOf(Cells cells, int row) {
        if (cells.kind(row) == Cells.TIME) {
            return cells.timeScale().seconds(cells.value(row));
        }
        double seconds =
                cells.isText(row) ? TimeText.seconds(cells.text(), cells.from(row), cells.to(row)) : Double.NaN;
        return Double.isNaN(seconds) ? cells.number(row) : seconds;
    }

    private Cells respelt(CellBlock block, int row, Spelling spelling) {
        String cell = block.column(place).string(row);
        return Cells.of(spelling.toPlain(cell)
                .orElseThrow(() -> new BadInputException(
                        block.place(row, column) + Wording.quote(cell) + " " + spelling.doubt())));
    }
}
