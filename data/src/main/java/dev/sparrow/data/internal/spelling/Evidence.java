package dev.sparrow.data.internal.spelling;

import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.TimeText;
import java.util.Optional;

/** What the sampled cells of one column say of its spelling. */
final class Evidence {
    /** A column that starts with this many words, and nothing else, is not worth the patterns' time. */
    private static final int ENOUGH_WORDS = 50;

    private int words;
    private int numbers;
    private int points;
    private int commas;
    private int grouped;
    private int doubtfulPoints;
    private int doubtfulCommas;
    private int dates;
    private int daysFirst;
    private int monthsFirst;

    void add(byte[] text, int from, int to) {
        if (words >= ENOUGH_WORDS && numbers + dates < words) {
            return;
        }
        if (NumberSpelling.EITHER_MARK.isSurelyPlain(text, from, to)
                && !Double.isNaN(CellText.number(text, from, to))) {
            numbers++;
        } else if (TimeText.minutes(text, from, to) != TimeText.NONE) {
            dates++;
        } else if (!CellText.isMissingNumber(text, from, to)) {
            add(CellText.string(text, from, to), NumberSpelling.DECIMAL_POINT.isSurelyPlain(text, from, to));
        }
    }

    boolean holdsDates() {
        return dates > words + numbers;
    }

    boolean showsDecimalComma() {
        return holdsNumbers() && commas > points;
    }

    /** In a file that may well have decimal commas, {@code 1.234} is not taken on trust. */
    NumberSpelling numbers(boolean commasLikely) {
        if (!holdsNumbers()) {
            return NumberSpelling.PLAIN;
        }
        if (showsDecimalComma()) {
            return points == 0 ? NumberSpelling.DECIMAL_COMMA : NumberSpelling.EITHER_MARK;
        }
        if (points > 0) {
            return grouped + doubtfulCommas > 0 ? NumberSpelling.DECIMAL_POINT : NumberSpelling.PLAIN;
        }
        if (commasLikely || doubtfulCommas > 0) {
            return NumberSpelling.EITHER_MARK;
        }
        return grouped == 0
                ? NumberSpelling.PLAIN
                : doubtfulPoints > 0 ? NumberSpelling.DECIMAL_POINT : NumberSpelling.EITHER_MARK;
    }

    DateSpelling dates() {
        return (daysFirst > 0) == (monthsFirst > 0)
                ? DateSpelling.EITHER_ORDER
                : daysFirst > 0 ? DateSpelling.DAY_FIRST : DateSpelling.MONTH_FIRST;
    }

    private boolean holdsNumbers() {
        return 10L * (words + dates) <= numbers;
    }

    private void add(String cell, boolean plain) {
        Optional<String> point = NumberSpelling.read(cell, '.');
        Optional<String> comma = NumberSpelling.read(cell, ',');
        if (point.isEmpty() && comma.isEmpty()) {
            Optional<DateSpelling> order = DateSpelling.shownBy(cell);
            words += order.isEmpty() ? 1 : 0;
            dates += order.isPresent() ? 1 : 0;
            daysFirst += order.equals(Optional.of(DateSpelling.DAY_FIRST)) ? 1 : 0;
            monthsFirst += order.equals(Optional.of(DateSpelling.MONTH_FIRST)) ? 1 : 0;
            return;
        }
        numbers++;
        if (point.isEmpty()) {
            commas++;
        } else if (comma.isEmpty() || point.equals(comma)) {
            points += comma.isEmpty() ? 1 : 0;
            grouped += plain ? 0 : 1;
        } else if (plain) {
            doubtfulPoints++;
        } else {
            doubtfulCommas++;
        }
    }
}
