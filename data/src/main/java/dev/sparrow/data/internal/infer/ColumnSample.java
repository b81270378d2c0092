package dev.sparrow.data.internal.infer;

import dev.sparrow.model.internal.encoding.CellText;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** What the sampled cells of one column look like. */
final class ColumnSample {
    /** A longer run of digits is a code: a double could not hold it. */
    private static final int LONGEST_MAGNITUDE = 15;

    /** Keeps the sample's memory from following the length of lists. */
    private static final int KEPT_PER_LIST = 4;

    private static final int COMMON = 5;

    private final byte[] separator;
    private final LongStream.Builder idBuilder = LongStream.builder();
    private final DoubleStream.Builder numberBuilder = DoubleStream.builder();
    private double[] numbers = new double[0];
    private long allItems;
    private int keptItems;
    private int cells;
    private int empty;
    private int words;
    private boolean onlyLocalNumbers;
    private int codes;
    private int longestList;
    private int distinctIds;
    private int idsSeenOnce;
    private double skew;

    /** Cells are split at the separator, unless it is empty. */
    ColumnSample(String separator) {
        this.separator = separator.getBytes(StandardCharsets.UTF_8);
    }

    void add(byte[] text, int from, int to) {
        cells++;
        empty += from == to ? 1 : 0;
        double value = CellText.number(text, from, to);
        if (!Double.isNaN(value)) {
            numberBuilder.add(value + 0.0);
            int digits = CellText.idEnd(text, from, to) - from;
            boolean padded = digits > 1 && text[from] == '0' && text[from + 1] != '.';
            codes += value == Math.rint(value) && (padded || digits > LONGEST_MAGNITUDE) ? 1 : 0;
        } else if (!CellText.isMissingNumber(text, from, to)) {
            onlyLocalNumbers = (words++ == 0 || onlyLocalNumbers) && CellText.isLocalNumber(text, from, to);
        }
        int items = 0;
        for (int start = from; start < to; items++) {
            int end = separator.length == 0 ? to : CellText.find(separator, text, start, to);
            if (items < KEPT_PER_LIST) {
                idBuilder.add(CellText.id(text, start, end));
            }
            start = end + separator.length;
        }
        allItems += items;
        longestList = Math.max(longestList, items);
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
        Arrays.sort(counts, 0, distinctIds);
        idsSeenOnce = (int) Arrays.stream(counts).filter(count -> count == 1).count();
        // The slope from the commonest id to the last whose count is more than noise.
        int common =
                (int) Arrays.stream(counts).filter(count -> count >= COMMON).count();
        skew = common < 2
                ? 0
                : StrictMath.log((double) counts[distinctIds - 1] / counts[distinctIds - common])
                        / StrictMath.log(common);
    }

    /** The cells that are numbers, ascending. */
    double[] numbers() {
        return numbers;
    }

    /** How many cells are neither a number nor missing. */
    int words() {
        return words;
    }

    /** Whether there are words, and all of them are numbers such as {@code 1,5} or {@code 1.000.000}. */
    boolean onlyLocalNumbers() {
        return onlyLocalNumbers;
    }

    int longestList() {
        return longestList;
    }

    int distinctIds() {
        return distinctIds;
    }

    double idsPerCell() {
        return (double) allItems / cells;
    }

    /** The exponent of the power law that the ids follow, roughly. */
    double skew() {
        return skew;
    }

    boolean isConstant() {
        return empty == cells || (empty == 0 && distinctIds == 1 && longestList == 1);
    }

    boolean allWhole() {
        return Arrays.stream(numbers).allMatch(value -> value == Math.rint(value));
    }

    /** Whether some whole numbers have leading zeros or very many digits. */
    boolean hasCodes() {
        return codes > 0;
    }

    /** The distinct ids in all rows, by the guaranteed-error estimator: those seen once stand for more. */
    double estimateDistinct(long rows) {
        double itemsPerKept = (double) rows / cells * (double) allItems / Math.max(1, keptItems);
        return distinctIds + idsSeenOnce * (Math.sqrt(itemsPerKept) - 1);
    }
}
