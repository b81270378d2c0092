package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.data.internal.spelling.Spelling;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.TimeText;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** What the sampled cells of one column look like. */
final class ColumnSample {
    /** A longer run of digits is a code: a double could not hold it. */
    private static final int LONGEST_MAGNITUDE = 15;

    /** Beyond this, a double drops the digits that would tell ids from row numbers. */
    private static final double LARGEST_COUNT = 1e15;

    private static final int SHORTEST_HEX_ID = 6;

    /** Keeps the sample's memory from following the length of lists. */
    private static final int KEPT_PER_LIST = 4;

    private static final int COMMON = 5;
    private static final byte[] ITEM_MARK = {CellText.ITEM_MARK};

    /** Money, percentages, and the negatives of accountants. */
    private static final Pattern DRESSED_NUMBER = Pattern.compile(
            "[-\\u2212]?\\p{Sc}\\h?-?\\d[\\d.,]*+|[-\\u2212]?\\d[\\d.,]*+\\h?[%\\p{Sc}]|\\(\\d[\\d.,]*+\\)|\\d[\\d.,]*+-|\\u2212\\d[\\d.,]*+|(?i)[-+]?inf(inity)?");

    private final String name;
    private final Optional<FeatureSettings> given;
    private final byte[] separator;
    private final LongStream.Builder idBuilder = LongStream.builder();
    private final DoubleStream.Builder numberBuilder = DoubleStream.builder();
    private double[] numbers = new double[0];
    private long allItems;
    private int keptItems;
    private int cells;
    private int words;
    private boolean onlyDressedNumbers;
    private int times;
    private boolean hasClock;
    private int codes;
    private int hexLength;
    private int markedLists;
    private int fractionItems;
    private int longestList;
    private int distinctIds;
    private int idsSeenOnce;
    private double skew;
    private long lastId;
    private double lastNumber;
    private boolean constant = true;
    private boolean allWhole = true;
    private boolean countsRows = true;
    private int countedPart = -1;
    private int countedParts;
    private double countOffset;

    ColumnSample(String name, Optional<FeatureSettings> given) {
        this.name = name;
        this.given = given;
        separator = given.flatMap(set ->
                        set instanceof FeatureSettings.Category category ? category.separator() : Optional.empty())
                .orElse(ColumnRules.LIST_SEPARATOR)
                .getBytes(StandardCharsets.UTF_8);
    }

    void add(byte[] text, int from, int to) {
        lastNumber = CellText.number(text, from, to) + 0.0;
        long id = identity(text, from, to);
        constant &= cells++ == 0 || id == lastId;
        lastId = id;
        if (!Double.isNaN(lastNumber)) {
            numberBuilder.add(lastNumber);
            boolean whole = lastNumber == Math.rint(lastNumber);
            allWhole &= whole;
            int digits = CellText.idEnd(text, from, to) - from;
            boolean padded = digits > 1 && text[from] == '0' && text[from + 1] != '.';
            codes += whole && (padded || (digits > LONGEST_MAGNITUDE && !hasExponent(text, from, to))) ? 1 : 0;
            addHex(text, from, to);
        } else if (!CellText.isMissingNumber(text, from, to)) {
            addWord(text, from, to);
            addHex(text, from, to);
        }
        boolean marked = CellText.isMarkedList(text, from, to);
        markedLists += marked ? 1 : 0;
        addItems(marked, text, marked ? from + 1 : from, to);
    }

    /** Tells where the cell just added stands, to see whether the column merely counts the rows of each file. */
    void placeLast(int part, long row) {
        if (part != countedPart) {
            countedPart = part;
            countedParts++;
            countOffset = lastNumber - (double) row;
        }
        countsRows &= lastNumber - (double) row == countOffset && Math.abs(lastNumber) < LARGEST_COUNT;
    }

    /** Call it once, after the last cell. */
    void finish() {
        numbers = numberBuilder.build().toArray();
        Arrays.sort(numbers);
        long[] ids = idBuilder.build().toArray();
        Arrays.sort(ids);
        keptItems = ids.length;
        int[] counts = new int[ids.length];
        for (int i = 0; i < ids.length; i++) {
            distinctIds += i == 0 || ids[i] != ids[i - 1] ? 1 : 0;
            counts[distinctIds - 1]++;
        }
        counts = Arrays.copyOf(counts, distinctIds);
        Arrays.sort(counts);
        idsSeenOnce = (int) Arrays.stream(counts).filter(count -> count == 1).count();
        // The slope from the commonest id to the last whose count is more than noise.
        int common =
                (int) Arrays.stream(counts).filter(count -> count >= COMMON).count();
        skew = common < 2
                ? 0
                : StrictMath.log((double) counts[distinctIds - 1] / counts[distinctIds - common])
                        / StrictMath.log(common);
    }

    /** Checks a cell beyond the sample against a column that has been constant so far. */
    boolean staysConstant(byte[] text, int from, int to, Spelling spelling) {
        if (identity(text, from, to) != lastId) {
            byte[] plain = spelling.guess(CellText.string(text, from, to)).getBytes(StandardCharsets.UTF_8);
            constant &= identity(plain, 0, plain.length) == lastId;
        }
        return constant;
    }

    String name() {
        return name;
    }

    Optional<FeatureSettings> given() {
        return given;
    }

    boolean isInferred() {
        return given.isEmpty();
    }

    boolean isSetAsCategory() {
        return given.filter(FeatureSettings.Category.class::isInstance).isPresent();
    }

    long lastId() {
        return lastId;
    }

    /** NaN if the cell was no number. */
    double lastNumber() {
        return lastNumber;
    }

    /** The cells that are numbers, ascending. */
    double[] numbers() {
        return numbers;
    }

    /** How many cells are neither a number, nor a time, nor missing. */
    int words() {
        return words;
    }

    int times() {
        return times;
    }

    /** Whether some time is not at midnight. */
    boolean hasClock() {
        return hasClock;
    }

    /** Whether there are words, and all of them are numbers such as {@code $5} or {@code 1,5}. */
    boolean onlyDressedNumbers() {
        return onlyDressedNumbers;
    }

    boolean holdsLists() {
        return longestList > 1 || markedLists > 0;
    }

    /** Whether typed lists hold fractions, as a vector of floats does. */
    boolean holdsVectors() {
        return fractionItems > 0 && 2 * fractionItems >= keptItems;
    }

    int longestList() {
        return Math.min(longestList, CellText.LONGEST_LIST);
    }

    int distinctIds() {
        return distinctIds;
    }

    double idsPerCell() {
        return (double) allItems / Math.max(1, cells);
    }

    /** The exponent of the power law that the ids follow, roughly. */
    double skew() {
        return skew;
    }

    boolean isConstant() {
        return constant;
    }

    /** A few rows may count up by chance. */
    boolean countsRows() {
        return countsRows && cells >= 2 * COMMON * countedParts && allWhole;
    }

    boolean allWhole() {
        return allWhole;
    }

    /** Whether some whole numbers have leading zeros or very many digits. */
    boolean hasCodes() {
        return codes > 0;
    }

    /** Whether the cells are hex digits of one length, with a letter among them. Some of those read as numbers by chance. */
    boolean holdsHexIds() {
        return hexLength >= SHORTEST_HEX_ID && words > 0;
    }

    /** The distinct ids in all rows, by the guaranteed-error estimator: those seen once stand for more. */
    double estimateDistinct(long rows) {
        double itemsPerKept = (double) rows / Math.max(1, cells) * (double) allItems / Math.max(1, keptItems);
        return distinctIds + idsSeenOnce * (Math.sqrt(itemsPerKept) - 1);
    }

    private static long identity(byte[] text, int from, int to) {
        return CellText.isMissingId(text, from, to) ? 0 : CellText.id(text, from, to);
    }

    private void addWord(byte[] text, int from, int to) {
        long minutes = TimeText.minutes(text, from, to);
        if (minutes != TimeText.NONE) {
            times++;
            hasClock |= minutes % TimeText.MINUTES_PER_DAY != 0;
        } else {
            onlyDressedNumbers = (words++ == 0 || onlyDressedNumbers)
                    && (CellText.isLocalNumber(text, from, to)
                            || DRESSED_NUMBER
                                    .matcher(CellText.string(text, from, to))
                                    .matches());
        }
    }

    private void addHex(byte[] text, int from, int to) {
        boolean hex = hexLength == 0 || hexLength == to - from;
        for (int i = from; hex && i < to; i++) {
            hex = Character.digit(text[i], 16) >= 0;
        }
        hexLength = hex ? to - from : -1;
    }

    private void addItems(boolean marked, byte[] text, int from, int to) {
        byte[] between = marked ? ITEM_MARK : separator;
        int items = 0;
        for (int start = from; start < to; ) {
            int end = between.length == 0 ? to : CellText.find(between, text, start, to);
            int first = CellText.skipSpace(text, start, end);
            int last = CellText.dropSpace(text, first, end);
            if (!CellText.isMissingId(text, first, last) && items++ < KEPT_PER_LIST) {
                // A cell that is one id has been hashed already.
                idBuilder.add(!marked && first == from && last == to ? lastId : CellText.id(text, first, last));
                fractionItems += marked && Math.abs(CellText.number(text, first, last) % 1) > 0 ? 1 : 0;
            }
            start = end + between.length;
        }
        allItems += items;
        longestList = Math.max(longestList, items);
    }

    private static boolean hasExponent(byte[] text, int from, int to) {
        for (int i = from; i < to; i++) {
            if (text[i] == 'e' || text[i] == 'E') {
                return true;
            }
        }
        return false;
    }
}
