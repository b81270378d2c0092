package dev.sparrow.config.internal;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * How files are written, and sampled. What is empty is worked out for each file.
 *
 * @param columnMarks by column, for files that do not show one
 * @param columnOrders likewise
 * @param columnUnits by column, the only unit that its numbers may have
 * @param skipsBrokenLines whether a line of JSON that cannot be parsed, or one of CSV with a stray quote, is only a bad row, and not the end of its file
 */
public record FileSettings(
        Optional<String> separator,
        Optional<Boolean> header,
        Optional<Charset> encoding,
        Optional<DecimalMark> decimalMark,
        Optional<DateOrder> dateOrder,
        Map<String, DecimalMark> columnMarks,
        Map<String, DateOrder> columnOrders,
        Map<String, String> columnUnits,
        boolean skipsBrokenLines,
        double negativeSampleRate) {
    public static final FileSettings AUTO = new FileSettings(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Map.of(),
            Map.of(),
            Map.of(),
            false,
            1);

    public enum DecimalMark {
        POINT,
        COMMA
    }

    public enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST
    }

    /** For files that are written the same way, but have all their negatives. */
    public FileSettings unsampled() {
        return new FileSettings(
                separator,
                header,
                encoding,
                decimalMark,
                dateOrder,
                columnMarks,
                columnOrders,
                columnUnits,
                skipsBrokenLines,
                1);
    }

    static FileSettings read(Section data) {
        double rate = data.number("negative-sample-rate");
        if (!(rate >= 1e-9 && rate <= 1)) {
            throw data.invalid(
                    "negative-sample-rate", "the share of the negatives that the log has kept, above 0 and up to 1");
        }
        return new FileSettings(
                data.isAuto("separator") ? Optional.empty() : Optional.of(separator(data)),
                data.isAuto("header") ? Optional.empty() : Optional.of(data.flag("header")),
                data.isAuto("encoding") ? Optional.empty() : Optional.of(encoding(data)),
                data.choiceOrAuto("decimal-mark", DecimalMark.class),
                data.choiceOrAuto("date-order", DateOrder.class),
                byColumn(
                        data.section("features"),
                        "decimal-mark",
                        (column, key) -> column.choice(key, DecimalMark.class)),
                byColumn(data.section("features"), "date-order", (column, key) -> column.choice(key, DateOrder.class)),
                byColumn(data.section("features"), "unit", FileSettings::unit),
                data.text("bad-rows").equals("skip"),
                rate);
    }

    private static String unit(Section column, String key) {
        if (!column.text(key).matches("%|[A-Z]{0,3}\\p{Sc}")) {
            throw column.invalid(key, "a currency sign or a percent sign, such as \"$\", \"R$\" or \"%\"");
        }
        return column.text(key);
    }

    private static <V> Map<String, V> byColumn(Section features, String key, BiFunction<Section, String, V> read) {
        return features.keys().stream()
                .filter(column -> features.section(column).has(key))
                .collect(Collectors.toUnmodifiableMap(
                        column -> column, column -> read.apply(features.section(column), key)));
    }

    private static String separator(Section data) {
        String text = data.text("separator");
        String separator = switch (text) {
            case "tab", "\\t" -> "\t";
            case "space" -> " ";
            default -> text;
        };
        if (!separator.matches("[ \\t]|([\\p{ASCII}&&[^\"\\r\\n\\t \\p{Alnum}]])\\1?")) {
            throw data.invalid(
                    "separator", "auto, tab, space, or one ASCII sign other than a quote, which may be doubled");
        }
        return separator;
    }

    private static Charset encoding(Section data) {
        try {
            return Charset.forName(data.text("encoding"));
        } catch (IllegalArgumentException e) {
            throw data.invalid("encoding", "auto, or an encoding such as UTF-8, windows-1251 or Shift_JIS");
        }
    }
}
