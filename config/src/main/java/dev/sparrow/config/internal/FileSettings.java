package dev.sparrow.config.internal;

import java.nio.charset.Charset;
import java.util.Optional;

/** How text files are written. What is empty is worked out for each file. */
public record FileSettings(
        Optional<Byte> separator,
        Optional<Boolean> header,
        Optional<Charset> encoding,
        Optional<DecimalMark> decimalMark,
        Optional<DateOrder> dateOrder) {
    public static final FileSettings AUTO =
            new FileSettings(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    public enum DecimalMark {
        POINT,
        COMMA
    }

    public enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST
    }

    static FileSettings read(Section data) {
        return new FileSettings(
                data.isAuto("separator") ? Optional.empty() : Optional.of(separator(data)),
                data.isAuto("header") ? Optional.empty() : Optional.of(data.flag("header")),
                data.isAuto("encoding") ? Optional.empty() : Optional.of(encoding(data)),
                data.choiceOrAuto("decimal-mark", DecimalMark.class),
                data.choiceOrAuto("date-order", DateOrder.class));
    }

    private static byte separator(Section data) {
        String text = data.text("separator");
        String separator = switch (text) {
            case "tab", "\\t" -> "\t";
            case "space" -> " ";
            default -> text;
        };
        if (!separator.matches("[\\p{ASCII}&&[^\"\\r\\n\\p{Alnum}]]")) {
            throw data.invalid("separator", "auto, tab, space, or one ASCII sign other than a quote");
        }
        return (byte) separator.charAt(0);
    }

    private static Charset encoding(Section data) {
        try {
            return Charset.forName(data.text("encoding"));
        } catch (IllegalArgumentException e) {
            throw data.invalid("encoding", "auto, or an encoding such as UTF-8, windows-1251 or Shift_JIS");
        }
    }
}
