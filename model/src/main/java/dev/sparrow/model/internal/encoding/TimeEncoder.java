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
    public void encode(byte[] text, int from, int to, EncodedRows rows) {
        if (encodeIfPlain(text, from, to, rows)) {
            return;
        }
        if (!CellText.isMissingNumber(text, from, to)) {
            throw new BadCellException(
                    text,
                    from,
                    to,
                    "is not a date or a date-time. Write them like 2024-01-31 17:45:00. To read the column as text, train with "
                            + Wording.key("data", "features", column.name(), "kind") + " = category.");
        }
        rows.endBag();
    }

    /** Encodes a time that needs no respelling, and returns whether it was one. */
    boolean encodeIfPlain(byte[] text, int from, int to, EncodedRows rows) {
        long minutes = TimeText.minutes(text, from, to);
        if (minutes == TimeText.NONE) {
            minutes = TimeText.minutesOfUnixTime(CellText.number(text, from, to));
        }
        if (minutes == TimeText.NONE) {
            return false;
        }
        rows.addId(
                switch (column.part()) {
                    case HOUR -> Math.floorMod(minutes, TimeText.MINUTES_PER_DAY) / 60;
                    case WEEKDAY -> Math.floorMod(Math.floorDiv(minutes, TimeText.MINUTES_PER_DAY) + FIRST_WEEKDAY, 7);
                });
        rows.endBag();
        return true;
    }
}
