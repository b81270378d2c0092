package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.hash.Hashes;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.LeadClock;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** A missing number is 0 after its transform, and an empty bag. */
public final class NumberEncoder implements ColumnEncoder {
    /** The automatic transform cuts outliers off at this many deviations. */
    private static final double AUTO_LIMIT = 10;
    /** Most numbers in a click log are small counts. */
    private static final double[] SMALL_LOGS =
            IntStream.range(0, 4096).mapToDouble(StrictMath::log1p).toArray();

    private final Column.Numeric column;
    private final double[] bounds;
    private final double min;
    private final double max;

    NumberEncoder(Column.Numeric column) {
        this.column = column;
        min = column.range().min();
        max = column.range().max();
        bounds = column.embedding() instanceof Column.Embedding.Buckets buckets
                ? buckets.bounds().stream().mapToDouble(Double::doubleValue).toArray()
                : new double[0];
    }

    /** The logarithm of one more than the value's size, with the value's sign. */
    public static double log1p(double value) {
        double size = Math.abs(value);
        int whole = (int) size;
        return Math.copySign(
                whole == size && whole < SMALL_LOGS.length ? SMALL_LOGS[whole] : StrictMath.log1p(size), value);
    }

    @Override
    public String column() {
        return column.name();
    }

    @Override
    public void encode(byte[] text, int from, int to, EncodedRows rows) {
        encode(CellText.number(text, from, to), text, from, to, rows);
    }

    /** Encodes a number that needs no respelling, and returns whether it was one. It costs no more than {@link #encode}. */
    public boolean encodeIfPlain(byte[] text, int from, int to, Spelling spelling, EncodedRows rows) {
        double value = CellText.number(text, from, to);
        boolean plain = isPlain(value, text, from, to, spelling);
        if (plain) {
            encode(value, text, from, to, rows);
        }
        return plain;
    }

    static boolean isPlain(double parsed, byte[] text, int from, int to, Spelling spelling) {
        return Double.isNaN(parsed)
                ? from == to
                : !NumberSpelling.mayBeThousands(text, from, to) || spelling.isSurelyPlain(text, from, to);
    }

    Optional<LeadClock> lead() {
        return column.lead();
    }

    /** The number of a plain cell, or NaN if it is missing. Throws {@link BadCellException} for any other cell. */
    public double read(byte[] text, int from, int to) {
        double value = CellText.number(text, from, to);
        if (Double.isNaN(value)) {
            requireMissing(text, from, to);
        }
        return value;
    }

    /** For a column that has a lead clock. Both times are as {@link #read} gives them. */
    public void encodeFromLead(double lead, double own, EncodedRows rows) {
        double seconds = column.lead().orElseThrow().secondsBefore(lead, own);
        boolean missing = Double.isNaN(seconds);
        rows.addNumber(missing ? 0 : scale(seconds));
        if (column.embedding() instanceof Column.Embedding.Buckets) {
            if (!missing) {
                rows.addId(bucketOf(seconds));
            }
            rows.endBag();
        }
    }

    private void requireMissing(byte[] text, int from, int to) {
        if (!CellText.isMissingNumber(text, from, to)) {
            String form = CellText.isLocalNumber(text, from, to)
                    ? " Write numbers like 1234.5, or set data.decimal-mark for a CSV file."
                    : "";
            throw new BadCellException(
                    text,
                    from,
                    to,
                    "is not a number." + form + " To read the column as text, train with " + key("kind")
                            + " = category.");
        }
    }

    private void encode(double parsed, byte[] text, int from, int to, EncodedRows rows) {
        // Adding zero turns -0.0 into 0.0.
        double value = parsed + 0.0;
        boolean missing = Double.isNaN(value);
        if (missing) {
            requireMissing(text, from, to);
        }
        float scaled = missing ? 0 : scale(value);
        if (Float.isInfinite(scaled)) {
            throw new BadCellException(
                    text, from, to, "is too large for a float. Train with " + key("transform") + " = log1p.");
        }
        rows.addNumber(scaled);
        if (!(column.embedding() instanceof Column.Embedding.None)) {
            if (!missing) {
                rows.addId(
                        column.embedding() instanceof Column.Embedding.ByValue byValue
                                ? idOf(byValue, value, text, from, to)
                                : bucketOf(value));
            }
            rows.endBag();
        }
    }

    /** Does what {@link #encode} would with the number's digits, unless it needs them for an id. Returns whether it did. */
    boolean encodeWhole(long value, EncodedRows rows) {
        if (column.embedding() instanceof Column.Embedding.ByValue) {
            return false;
        }
        float scaled = scale((double) value);
        if (Float.isInfinite(scaled)) {
            return false;
        }
        rows.addNumber(scaled);
        if (column.embedding() instanceof Column.Embedding.Buckets) {
            rows.addId(bucketOf((double) value));
            rows.endBag();
        }
        return true;
    }

    private float scale(double value) {
        double held = value < min ? min : value > max ? max : value;
        double scaled = ((column.log1p() ? log1p(held) : held) - column.mean()) / column.deviation();
        return (float) (column.transform() == Transform.AUTO ? Math.clamp(scaled, -AUTO_LIMIT, AUTO_LIMIT) : scaled);
    }

    /** The range of such a column ends at whole numbers. */
    private long idOf(Column.Embedding.ByValue embedding, double value, byte[] text, int from, int to) {
        return embedding.clamped() && (value < min || value > max)
                ? Hashes.text(Long.toString((long) (value < min ? min : max)))
                : CellText.id(text, from, to);
    }

    private int bucketOf(double value) {
        int found = Arrays.binarySearch(bounds, value);
        return found >= 0 ? found + 1 : -found - 1;
    }

    private String key(String name) {
        return Wording.key("data", "features", column.name(), name);
    }
}
