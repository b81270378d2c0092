package dev.sparrow.data.internal.spelling;

import java.util.Optional;
import java.util.regex.Pattern;

/** Decimal marks and grouped digits. */
public enum NumberSpelling implements Spelling {
    /** Only as a model reads them. */
    PLAIN,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    /** Nothing has shown which mark it is, so only the cells that can be read in one way are. */
    EITHER_MARK;

    private static final Pattern WITH_POINT = written("\\.", ",");
    private static final Pattern WITH_COMMA = written(",", ".");

    private static Pattern written(String mark, String group) {
        return Pattern.compile("[-+\\u2212]?(\\d++|[1-9]\\d{0,2}+([" + group
                + "' \\u00a0\\u202f\\u2009\\u2019])\\d{3}(\\2\\d{3}){0,7})(" + mark + "\\d++)?([eE][-+]?\\d{1,3})?");
    }

    /** The cell's plain text, if it is a number with this decimal mark. */
    static Optional<String> read(String cell, char mark) {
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
        for (int i = from; i < to && this != PLAIN; i++) {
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
            case PLAIN -> Optional.of(cell);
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
    public String guess(String cell) {
        return toPlain(cell).or(() -> read(cell, '.')).orElse(cell);
    }

    @Override
    public String doubt() {
        return "could have a decimal mark or a thousands separator. Set data.decimal-mark = point or comma.";
    }
}
