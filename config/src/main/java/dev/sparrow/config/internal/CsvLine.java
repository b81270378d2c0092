package dev.sparrow.config.internal;

import java.util.List;
import java.util.regex.Pattern;

/** A line of CSV output in which a user's values stay text. */
public final class CsvLine {
    /** What a spreadsheet would run. An id such as {@code -5} or {@code +ab} calls nothing, and is left alone so that joins work. */
    private static final Pattern FORMULA = Pattern.compile("(?s)=.+|[-+@].*[(!].*");

    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]");

    private CsvLine() {}

    /** {@code first} is Sparrow's own. If it is all there is and is empty, it is quoted, since readers drop a blank line. */
    public static String of(String first, List<String> values) {
        if (values.isEmpty()) {
            return first.isEmpty() ? "\"\"" : first;
        }
        var line = new StringBuilder(first);
        for (String value : values) {
            line.append(',').append(cell(value));
        }
        return line.toString();
    }

    /** A header, all of whose names may hold a user's. */
    public static String of(List<String> names) {
        return of(cell(names.getFirst()), names.subList(1, names.size()));
    }

    private static String cell(String value) {
        String text = FORMULA.matcher(value).matches() ? "'" + value : value;
        return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
