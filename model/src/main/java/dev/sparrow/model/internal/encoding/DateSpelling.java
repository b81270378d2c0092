package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.FileSettings;
import java.time.Month;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates that do not start with their year, English month names, and the twelve-hour clock. */
public enum DateSpelling implements KnownSpelling {
    DAY_FIRST,
    /** Dates with points still start with the day, as is the custom. */
    MONTH_FIRST,
    ALWAYS_MONTH_FIRST,
    /** Nothing has shown the order, so only the cells that can be read in one way are. */
    EITHER_ORDER;

    private static final String REST =
            "(?:(?:,? |T|:)(?<hour>\\d\\d?)(?<clock>:\\d\\d[\\d:.,]*+)(?:[ \\u202f]?(?<half>[AaPp])[Mm])?(?<zone>.{0,10}))?";
    private static final String WEEKDAY = "(?:[A-Za-z]{3,9}, )?";
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(?<year>\\d{4})[-/.](?<month>\\d\\d)[-/.](?<day>\\d\\d)" + REST);
    /** With points, a year of two digits would make dates of version numbers. */
    private static final Pattern DIGITS = Pattern.compile(
            "(?<first>\\d\\d?)(?<mark>[-/.])(?<second>\\d\\d?)\\k<mark>(?<year>(?:19|20)\\d\\d|(?<=/)\\d\\d)" + REST);

    private static final Pattern DAY_AND_NAME =
            Pattern.compile(WEEKDAY + "(?<day>\\d\\d?)[-/ ](?<month>[A-Za-z]{3,9})[-/ ](?<year>\\d{4}|\\d\\d)" + REST);
    private static final Pattern NAME_AND_DAY =
            Pattern.compile(WEEKDAY + "(?<month>[A-Za-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})" + REST);
    private static final int MONTHS = 12;

    public static DateSpelling of(FileSettings.DateOrder order) {
        return order == FileSettings.DateOrder.DAY_FIRST ? DAY_FIRST : ALWAYS_MONTH_FIRST;
    }

    public static boolean mayStartWithMonth(String cell) {
        Matcher digits = DIGITS.matcher(cell);
        return digits.matches() && Integer.parseInt(digits.group("first")) <= MONTHS;
    }

    /** The order that this cell proves, or {@link #EITHER_ORDER}; empty if it is no date. */
    public static Optional<DateSpelling> shownBy(String cell) {
        Matcher digits = DIGITS.matcher(cell);
        if (!digits.matches()) {
            return withoutOrder(cell).map(_ -> EITHER_ORDER);
        }
        if (digits.group("mark").equals(".") || Integer.parseInt(digits.group("first")) > MONTHS) {
            return Optional.of(DAY_FIRST);
        }
        return Optional.of(Integer.parseInt(digits.group("second")) > MONTHS ? MONTH_FIRST : EITHER_ORDER);
    }

    @Override
    public boolean isSurelyPlain(byte[] text, int from, int to) {
        return from == to
                || TimeText.minutes(text, from, to) != TimeText.NONE
                || !Double.isNaN(CellText.number(text, from, to));
    }

    @Override
    public Optional<String> toPlain(String cell) {
        Matcher digits = DIGITS.matcher(cell);
        if (!digits.matches()) {
            return withoutOrder(cell).or(() -> Optional.of(cell));
        }
        int first = Integer.parseInt(digits.group("first"));
        int second = Integer.parseInt(digits.group("second"));
        DateSpelling order = this == EITHER_ORDER
                        || (this == MONTH_FIRST && digits.group("mark").equals("."))
                ? shownBy(cell).orElseThrow()
                : this;
        if (order == EITHER_ORDER && first != second) {
            return Optional.empty();
        }
        return Optional.of(order == DAY_FIRST ? plain(digits, second, first) : plain(digits, first, second));
    }

    @Override
    public Optional<String> toPlainAlone(String text) {
        return this == ALWAYS_MONTH_FIRST && mayStartWithMonth(text)
                ? toPlain(text)
                : EITHER_ORDER.toPlain(text).or(() -> toPlain(text));
    }

    @Override
    public boolean isDefinite() {
        return this != EITHER_ORDER;
    }

    @Override
    public boolean contradicts(KnownSpelling other) {
        return other instanceof DateSpelling
                && isDefinite()
                && other.isDefinite()
                && (this == DAY_FIRST) != (other == DAY_FIRST);
    }

    @Override
    public String guess(String cell) {
        return toPlain(cell).or(() -> DAY_FIRST.toPlain(cell)).orElse(cell);
    }

    @Override
    public String doubt() {
        return "could start with the day or with the month. Set data.date-order = day-first or month-first.";
    }

    private static Optional<String> withoutOrder(String cell) {
        for (Pattern pattern : new Pattern[] {YEAR_FIRST, DAY_AND_NAME, NAME_AND_DAY}) {
            Matcher date = pattern.matcher(cell);
            if (date.matches()) {
                return month(date.group("month")).map(month -> plain(date, month, Integer.parseInt(date.group("day"))));
            }
        }
        return Optional.empty();
    }

    private static Optional<Integer> month(String text) {
        return Character.isDigit(text.charAt(0))
                ? Optional.of(Integer.parseInt(text))
                : Arrays.stream(Month.values())
                        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                        .map(Month::getValue)
                        .findFirst();
    }

    private static String plain(Matcher date, int month, int day) {
        int year = Integer.parseInt(date.group("year"));
        // As POSIX reads two digits.
        String plain = (year >= 100 ? year : year >= 69 ? 1900 + year : 2000 + year) + "-" + month + "-" + day;
        if (date.group("hour") == null) {
            return plain;
        }
        int hour = Integer.parseInt(date.group("hour"));
        String half = Objects.requireNonNullElse(date.group("half"), "");
        if (!half.isEmpty() && hour <= 12) {
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        return plain + " " + hour + date.group("clock") + date.group("zone");
    }
}
