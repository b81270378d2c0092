package dev.sparrow.data.internal.events;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.encoding.TimeText;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a column of times, as longs that compare as they do. A time is a date, a date-time, or any number that grows. */
final class EventTimes {
    /** Before every other. */
    static final long MISSING = Long.MIN_VALUE;

    /** A smaller time goes by its bits as a double, and a larger one counts on from there. */
    private static final double EXACT_DOUBLES = 0x1p52;

    private static final double LATEST = 4e18;
    private static final Pattern WHOLE = Pattern.compile("-?\\d+");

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
        double time = cells.isPlain(row, spelling)
                ? timeOf(cells, row)
                : timeOf(block.respelt(place, column, row, spelling), 0);
        if (Double.isNaN(time)) {
            throw new BadRowException(
                    block.place(row, column) + Wording.quote(cells.string(row)) + " is neither a date nor a number.");
        }
        if (Math.abs(time) >= LATEST) {
            throw new BadRowException(
                    block.place(row, column) + Wording.quote(cells.string(row)) + " is too large for a time.");
        }
        long size = Math.abs(time) < EXACT_DOUBLES
                ? Double.doubleToLongBits(Math.abs(time))
                : Double.doubleToLongBits(EXACT_DOUBLES)
                        + Math.abs(wholeOf(cells.string(row), time))
                        - (long) EXACT_DOUBLES;
        return time < 0 ? -size : size;
    }

    /** With the last digits, which tell nanoseconds or serial ids apart. */
    private static long wholeOf(String cell, double rounded) {
        return WHOLE.matcher(cell).matches() ? Long.parseLong(cell) : (long) rounded;
    }

    private static double timeOf(Cells cells, int row) {
        if (cells.kind(row) == Cells.TIME) {
            return cells.timeScale().seconds(cells.value(row));
        }
        double seconds =
                cells.isText(row) ? TimeText.seconds(cells.text(), cells.from(row), cells.to(row)) : Double.NaN;
        return Double.isNaN(seconds) ? cells.number(row) : seconds;
    }
}
