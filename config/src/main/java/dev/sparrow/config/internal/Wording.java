package dev.sparrow.config.internal;

import com.typesafe.config.ConfigUtil;
import dev.sparrow.config.BadInputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The pieces that messages to users are made of. */
public final class Wording {
    private static final int LONGEST_QUOTE = 80;
    private static final int LONGEST_LIST = 20;
    private static final String[] UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Wording() {}

    /** A user's text in quotes, cut short and safe to print. */
    public static String quote(String text) {
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return '"' + printable(shown) + '"';
    }

    /** The first of these names, each in quotes. */
    public static String some(Collection<String> names) {
        return names.stream().limit(LONGEST_LIST).map(Wording::quote).collect(Collectors.joining(", "))
                + (names.size() > LONGEST_LIST ? " and more" : "");
    }

    /** The text with control characters spelled out, so that it cannot steer a terminal. */
    public static String printable(String text) {
        var result = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (Character.isISOControl(c)) {
                result.append(format("\\x%02x", c));
            } else {
                result.appendCodePoint(c);
            }
        });
        return result.toString();
    }

    /** The full key of a setting, quoted where HOCON needs it. */
    public static String key(String... path) {
        return ConfigUtil.joinPath(path);
    }

    /** A sentence that offers the candidate nearest to a mistyped name; empty if none is near. */
    public static String didYouMean(String typed, Collection<String> candidates) {
        return near(typed, candidates)
                .map(name -> " Did you mean " + quote(name) + "?")
                .orElse("");
    }

    /** The candidate that differs from what was typed by a slip or a short ending, or that has it as one of its words. */
    static Optional<String> near(String typed, Collection<String> candidates) {
        String word = Pattern.quote(typed);
        return candidates.stream()
                .sorted()
                .min(Comparator.comparingInt(name -> editDistance(typed, name)))
                .filter(name -> editDistance(typed, name) <= Math.max(typed.length() > 3 ? 2 : 1, typed.length() / 3))
                .or(() -> candidates.stream()
                        .sorted()
                        .filter(name -> name.matches(word + "\\W?\\w{1,3}|(.+[-_])?" + word + "([-_].+)?"))
                        .findFirst());
    }

    public static String bytes(double count) {
        int unit = 0;
        while (count >= 1024 && unit < UNITS.length - 1) {
            count /= 1024;
            unit++;
        }
        return format(unit == 0 ? "%.0f %s" : "%.1f %s", count, UNITS[unit]);
    }

    public static String count(long count) {
        return format("%,d", count);
    }

    /** Such as "1 row" or "1,200 rows". */
    public static String count(long count, String noun) {
        return count(count, noun, noun + "s");
    }

    public static String count(long count, String one, String many) {
        return count(count) + " " + (count == 1 ? one : many);
    }

    /** Formats the same way in every locale. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of every user.
    public static String format(String pattern, Object... arguments) {
        return String.format(Locale.ROOT, pattern, arguments);
    }

    /** How settings and saved models spell an enum constant. */
    public static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The error for a file operation that failed, such as {@code cannot("read", path, e)}. */
    public static BadInputException cannot(String verb, Path path, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _, NotDirectoryException _ -> "a file is in the way";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> Objects.toString(cause.getMessage(), cause.toString());
        };
        return new BadInputException("Cannot " + verb + " " + path + ": " + reason + ".", cause);
    }

    private static int editDistance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.regionMatches(true, i - 1, b, j - 1, 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
