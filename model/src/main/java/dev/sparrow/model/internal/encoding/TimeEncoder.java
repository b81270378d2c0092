package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;

/** Gives the hour of the day, or the weekday with Monday as 0. A missing time is an empty bag. */
public final class TimeEncoder implements ColumnEncoder {
    /** 1970 began on a Thursday. */
    private static final int FIRST_WEEKDAY = 3;

    private final Column.Time column;

    TimeEncoder(Column.Time column) {
        this.column = column;
    }

    @Override
    public String column() {
        return column.name();
    }

    @Override
    public void encode(Cells cells, int row, EncodedRows rows) {
        long minutes = cells.kind(row) == Cells.TIME
                ? cells.timeScale().minutes(cells.value(row))
                : cells.isText(row) ? TimeText.minutes(cells.text(), cells.from(row), cells.to(row)) : TimeText.NONE;
        if (minutes == TimeText.NONE) {
            minutes = TimeText.minutesOfUnixTime(cells.number(row));
        }
        if (minutes != TimeText.NONE) {
            addPart(minutes, rows);
        } else if (!cells.isMissingNumber(row)) {
            throw BadCellException.ofSingle(
                    cells,
                    row,
                    "is not a date or a date-time. Write them like 2024-01-31 17:45:00. To read the column as text, train with "
                            + Wording.key("data", "features", column.name(), "kind") + " = category.");
        }
        rows.endBag();
    }

    private void addPart(long minutes, EncodedRows rows) {
        rows.addId(
                switch (column.part()) {
                    case HOUR -> Math.floorMod(minutes, TimeText.MINUTES_PER_DAY) / 60;
                    case WEEKDAY -> Math.floorMod(Math.floorDiv(minutes, TimeText.MINUTES_PER_DAY) + FIRST_WEEKDAY, 7);
                });
    }
}
