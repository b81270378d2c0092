package dev.sparrow.model.internal.encoding;

import dev.sparrow.device.internal.hash.Hashes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the UTF-8 bytes of a trimmed cell mean. These rules are part of the saved format. */
public final class CellText {
    public static final int LONGEST_LIST = 10_000;

    /** What tools write for a null. Fewer than for numbers, and exact, since "none" or "?" may be a real category. */
    public static final List<String> NULL_WORDS =
            List.of("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "\\N", "<NA>");

    private static final long[] MISSING_IDS =
            NULL_WORDS.stream().mapToLong(CellText::word).toArray();
    private static final int LONGEST_WORD = 5;
    private static final long LOWER_CASE = 0x2020202020L;
    private static final long TRUE = word("true") | LOWER_CASE;
    private static final long FALSE = word("false");
    private static final long[] MISSING_NUMBERS = Stream.of(
                    "na", "n/a", "#n/a", "nan", "null", "none", "nil", "?", "-", "\\n", "<na>", "nat", ".", "--")
            .mapToLong(CellText::word)
            .toArray();
    private static final int LONGEST_MISSING = 4;
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?\\d{1,3})?");
    private static final Pattern LOCAL =
            Pattern.compile("-?(\\d+,\\d+|\\d{1,3}([,.' \\u00a0\\u202f])\\d{3}(\\2\\d{3}){0,5}((?!\\2)[.,]\\d+)?)");
    /** Up to here both the digits and their power of ten are exact doubles, so one division rounds correctly. */
    private static final int EXACT_DIGITS = 15;

    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private CellText() {}

    public static int skipSpace(byte[] text, int from, int to) {
        while (from < to && isSpace(text[from])) {
            from++;
        }
        return from;
    }

    public static int dropSpace(byte[] text, int from, int to) {
        while (to > from && isSpace(text[to - 1])) {
            to--;
        }
        return to;
    }

    /** Where the id's text ends: {@code 7.0} is the id {@code 7}, and so is {@code 7,0}; but {@code 7,000} may be thousands. */
    public static int idEnd(byte[] text, int from, int to) {
        int point = to - 1;
        while (point > from && text[point] == '0') {
            point--;
        }
        if (point <= from || point == to - 1 || !(text[point] == '.' || (text[point] == ',' && to - point <= 3))) {
            return to;
        }
        int first = text[from] == '-' ? from + 1 : from;
        return first < point && allDigits(text, first, point) ? point : to;
    }

    /** Each format spells its booleans in its own case, so those are taken in lower case. */
    public static long id(byte[] text, int from, int to) {
        if (isShortWord(text, from, to)) {
            long folded = word(text, from, to) | LOWER_CASE;
            if (folded == FALSE || (folded == TRUE && to - from == 4)) {
                return Hashes.text(folded == FALSE ? "false" : "true");
            }
        }
        return Hashes.text(text, from, idEnd(text, from, to));
    }

    public static boolean isMissingId(byte[] text, int from, int to) {
        return from == to || nullWordBit(text, from, to) != 0;
    }

    /** The bit of the cell's place in {@link #NULL_WORDS}, or 0 if it is none of them. */
    public static int nullWordBit(byte[] text, int from, int to) {
        if (isShortWord(text, from, to)) {
            long word = word(text, from, to);
            for (int i = 0; i < MISSING_IDS.length; i++) {
                if (word == MISSING_IDS[i]) {
                    return 1 << i;
                }
            }
        }
        return 0;
    }

    public static int nullWordBits(List<String> words) {
        return words.stream()
                .filter(NULL_WORDS::contains)
                .mapToInt(word -> 1 << NULL_WORDS.indexOf(word))
                .reduce(0, (a, b) -> a | b);
    }

    /** The id as a row number, or -1 if it is not a whole number below {@code rows}. */
    public static long row(byte[] text, int from, int to, long rows) {
        int end = idEnd(text, from, to);
        long row = 0;
        for (int i = from; i < end; i++) {
            row = row * 10 + text[i] - '0';
            if (!isDigit(text[i]) || row >= rows) {
                return -1;
            }
        }
        return row;
    }

    public static String label(byte[] text, int from, int to) {
        return string(text, from, idEnd(text, from, to)).toLowerCase(Locale.ROOT);
    }

    /** The finite decimal number in the cell, or NaN. */
    public static double number(byte[] text, int from, int to) {
        long count = shortCount(text, from, to);
        return count >= 0 ? (double) count : anyNumber(text, from, to);
    }

    /** The value of up to eight digits with no zero in front, or else -1. Such a cell means the same in every spelling. */
    public static long plainCount(byte[] text, int from, int to) {
        return to - from > 1 && text[from] == '0' ? -1 : shortCount(text, from, to);
    }

    /** As {@link #id}, for the cell of a {@link #plainCount}. */
    public static long idOfCount(long count, byte[] text, int from, int to) {
        return to - from < Integer.BYTES ? WholeIds.hash(count) : Hashes.text(text, from, to);
    }

    /** The value of one to eight digits, or -1. A loop would be mispredicted at nearly every cell's end. */
    private static long shortCount(byte[] text, int from, int to) {
        if (from == to || to - from > Long.BYTES || from + Long.BYTES > text.length) {
            return -1;
        }
        long digits = ((long) WORDS.get(text, from) ^ 0x3030303030303030L) << (Long.SIZE - (to - from) * Byte.SIZE);
        if (((digits | (digits + 0x7676767676767676L)) & 0x8080808080808080L) != 0) {
            return -1;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
        return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
    }

    private static double anyNumber(byte[] text, int from, int to) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        long digits = 0;
        int point = -1;
        for (int i = first; i < to; i++) {
            if (isDigit(text[i])) {
                digits = digits * 10 + text[i] - '0';
            } else if (text[i] == '.' && point < 0) {
                point = i;
            } else {
                return unusualNumber(text, from, to);
            }
        }
        int count = to - first - (point < 0 ? 0 : 1);
        if (count == 0 || count > EXACT_DIGITS) {
            return unusualNumber(text, from, to);
        }
        double value = point < 0 ? (double) digits : (double) digits / POWERS_OF_TEN[to - point - 1];
        return first > from ? -value : value;
    }

    /** Whether the cell is empty, or one of the usual spellings of a missing number. */
    public static boolean isMissingNumber(byte[] text, int from, int to) {
        if (from == to || to - from > LONGEST_MISSING || text[from] == 0 || isDigit(text[to - 1])) {
            return from == to;
        }
        long word = 0;
        for (int i = from; i < to; i++) {
            word = word << Byte.SIZE | (text[i] >= 'A' && text[i] <= 'Z' ? text[i] + ('a' - 'A') : text[i] & 0xff);
        }
        for (long missing : MISSING_NUMBERS) {
            if (word == missing) {
                return true;
            }
        }
        return false;
    }

    /** Whether the cell is a number with a decimal comma or with grouped digits, which may be read in two ways. */
    public static boolean isLocalNumber(String cell) {
        return LOCAL.matcher(cell).matches();
    }

    /** The start of the next separator, or {@code to}. */
    public static int find(byte[] separator, byte[] text, int from, int to) {
        for (int i = from; i <= to - separator.length; i++) {
            if (text[i] == separator[0]
                    && Arrays.equals(text, i, i + separator.length, separator, 0, separator.length)) {
                return i;
            }
        }
        return to;
    }

    public static String string(byte[] text, int from, int to) {
        return new String(text, from, to - from, StandardCharsets.UTF_8);
    }

    private static boolean isShortWord(byte[] text, int from, int to) {
        return from < to && text[to - 1] > '9' && to - from <= LONGEST_WORD;
    }

    private static long word(byte[] text, int from, int to) {
        long word = 0;
        for (int i = from; i < to; i++) {
            word = word << Byte.SIZE | (text[i] & 0xff);
        }
        return word;
    }

    private static long word(String ascii) {
        return word(ascii.getBytes(StandardCharsets.US_ASCII), 0, ascii.length());
    }

    private static double unusualNumber(byte[] text, int from, int to) {
        if (from == to || !(isDigit(text[to - 1]) || text[to - 1] == '.')) {
            return Double.NaN;
        }
        String cell = string(text, from, to);
        double value = DECIMAL.matcher(cell).matches() ? Double.parseDouble(cell) : Double.NaN;
        return Double.isFinite(value) ? value : Double.NaN;
    }

    private static boolean allDigits(byte[] text, int from, int to) {
        for (int i = from; i < to; i++) {
            if (!isDigit(text[i])) {
                return false;
            }
        }
        return true;
    }

    public static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    static boolean isSpace(byte b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }
}
