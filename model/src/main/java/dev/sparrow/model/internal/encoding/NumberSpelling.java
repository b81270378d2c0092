package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.FileSettings;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decimal marks and grouped digits. */
public enum NumberSpelling implements KnownSpelling {
    /** Only as a model reads them. */
    PLAIN,
    /** The training files held only whole numbers, with no mark of any kind. */
    NO_MARK,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    /** Nothing has shown which mark it is, so only the cells that can be read in one way are. */
    EITHER_MARK;

    private static final Pattern WITH_POINT = written("\\.", ",");
    private static final Pattern WITH_COMMA = written(",", ".");

    /** A number with an exponent has no thousands. */
    private static Pattern written(String mark, String group) {
        return Pattern.compile("(?!.*[" + group + "].*[eE])[-+\\u2212]?(\\d++|[1-9]\\d{0,2}+([" + group
                + "' \\u00a0\\u202f\\u2009\\u2019])\\d{3}(\\2\\d{3}){0,7})(" + mark + "\\d++)?([eE][-+]?\\d{1,3})?");
    }

    public static NumberSpelling of(FileSettings.DecimalMark mark) {
        return mark == FileSettings.DecimalMark.COMMA ? DECIMAL_COMMA : DECIMAL_POINT;
    }

    /** For a plain number: whether it is one like {@code 1.234}, which is over a thousand with a decimal comma. */
    public static boolean mayBeThousands(byte[] text, int from, int to) {
        if (to - from < 5 || text[to - 4] != '.') {
            return false;
        }
        int first = text[from] == '-' || text[from] == '+' ? from + 1 : from;
        return to - first <= 7
                && text[first] > '0'
                && Character.isDigit(text[to - 3])
                && Character.isDigit(text[to - 2]);
    }

    /** The cell's plain text, if it is a number with this decimal mark. */
    public static Optional<String> read(String cell, char mark) {
        if (!(mark == ',' ? WITH_COMMA : WITH_POINT).matcher(cell).matches()) {
            return Optional.empty();
        }
        var plain = new StringBuilder();
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c == mark) {
                plain.append('.');
            } else if (c == '\u2212') {
                plain.append('-');
            } else if (Character.isLetterOrDigit(c) || c == '-' || c == '+') {
                plain.append(c);
            }
        }
        return Optional.of(plain.toString());
    }

    @Override
    public boolean isSurelyPlain(byte[] text, int from, int to) {
        for (int i = from; i < to && this != PLAIN && this != NO_MARK; i++) {
            byte b = text[i];
            if (b == ',' || b == ' ' || b == '\'' || b < 0 || (b == '.' && this != DECIMAL_POINT)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Optional<String> toPlain(String cell) {
        return switch (this) {
            case PLAIN, NO_MARK -> Optional.of(cell);
            case DECIMAL_POINT -> read(cell, '.').or(() -> Optional.of(cell));
            case DECIMAL_COMMA -> read(cell, ',').or(() -> Optional.of(cell));
            case EITHER_MARK -> {
                Optional<String> point = read(cell, '.');
                Optional<String> comma = read(cell, ',');
                yield point.isPresent() && comma.isPresent() && !point.equals(comma)
                        ? Optional.empty()
                        : Optional.of(point.or(() -> comma).orElse(cell));
            }
        };
    }

    @Override
    public Optional<String> toPlainAlone(String text) {
        boolean decides = this == DECIMAL_POINT || this == DECIMAL_COMMA;
        return EITHER_MARK.toPlain(text).or(() -> decides ? toPlain(text) : Optional.empty());
    }

    @Override
    public boolean isDefinite() {
        return this != NO_MARK && this != EITHER_MARK;
    }

    @Override
    public boolean contradicts(KnownSpelling other) {
        return other instanceof NumberSpelling
                && isDefinite()
                && other.isDefinite()
                && (this == DECIMAL_COMMA) != (other == DECIMAL_COMMA);
    }

    @Override
    public String guess(String cell) {
        return toPlain(cell).or(() -> read(cell, '.')).orElse(cell);
    }

    @Override
    public String doubt() {
        return "could have a decimal mark or a thousands separator. Set data.decimal-mark = point or comma.";
    }
}
