package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.LeadClock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A missing number is 0 after its transform, and an empty bag. */
public final class NumberEncoder implements ColumnEncoder {
    /** The automatic transform cuts outliers off at this many deviations. */
    static final double AUTO_LIMIT = 10;
    /** Most numbers in a click log are small counts. */
    private static final double[] SMALL_LOGS =
            IntStream.range(0, 4096).mapToDouble(StrictMath::log1p).toArray();

    private final Column.Numeric column;
    /** With infinities after them, up to one less than a power of two. */
    private final double[] bounds;

    private final double min;
    private final double max;

    NumberEncoder(Column.Numeric column) {
        this.column = column;
        min = column.range().min();
        max = column.range().max();
        List<Double> given =
                column.embedding() instanceof Column.Embedding.Buckets buckets ? buckets.bounds() : List.of();
        bounds = IntStream.range(0, 2 * Integer.highestOneBit(given.size()) - 1)
                .mapToDouble(at -> at < given.size() ? given.get(at) : Double.POSITIVE_INFINITY)
                .toArray();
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
    public void encode(Cells cells, int row, EncodedRows rows) {
        // Adding zero turns -0.0 into 0.0.
        double value = cells.number(row) + 0.0;
        boolean missing = Double.isNaN(value);
        if (missing) {
            requireMissing(cells, row);
        }
        float scaled = missing ? 0 : scale(value);
        if (Float.isInfinite(scaled)) {
            throw new BadCellException(
                    cells.string(row), "is too large for a float. Train with " + key("transform") + " = log1p.");
        }
        rows.addNumber(scaled);
        if (!(column.embedding() instanceof Column.Embedding.None)) {
            if (!missing) {
                rows.addId(idOf(value, bucketOf(value), cells, row));
            }
            rows.endBag();
        }
    }

    /** Fills in the cells at so many places, as those of this encoder. A number is usual if it needs no respelling, and so is an empty cell. */
    void encodeUsual(Cells cells, int[] places, int count, Spelling spelling, UsualCells usual, int encoder) {
        double[] values = usual.values;
        for (int row = 0; row < count; row++) {
            values[row] = cells.number(places[row]) + 0.0;
        }
        int[] buckets = usual.buckets;
        findBuckets(values, count, buckets);
        int parts = UsualCells.NUMBER | (column.embedding() instanceof Column.Embedding.None ? 0 : UsualCells.BAG);
        int withId = parts == UsualCells.NUMBER ? parts : parts | UsualCells.ID;
        for (int row = 0; row < count; row++) {
            int place = places[row];
            float scaled = scale(values[row]);
            if (Double.isNaN(values[row])) {
                usual.set(row, encoder, cells.isEmpty(place) ? parts : 0, 0, 0);
            } else if (Float.isFinite(scaled) && isPlain(cells, place, spelling)) {
                usual.set(row, encoder, withId, scaled, idOf(values[row], buckets[row], cells, place));
            }
        }
    }

    /** Whether the cell is a number as it stands, whatever else its spelling allows. */
    static boolean isPlainNumber(Cells cells, int row, Spelling spelling) {
        return !Double.isNaN(cells.number(row)) && isPlain(cells, row, spelling);
    }

    private static boolean isPlain(Cells cells, int row, Spelling spelling) {
        return cells.kind(row) != Cells.TEXT
                || !NumberSpelling.mayBeThousands(cells.text(), cells.from(row), cells.to(row))
                || cells.isPlain(row, spelling);
    }

    Optional<LeadClock> lead() {
        return column.lead();
    }

    /** The number of a plain cell, or NaN if it is missing. Throws {@link BadCellException} for any other cell. */
    double read(Cells cells, int row) {
        double value = cells.number(row);
        if (Double.isNaN(value)) {
            requireMissing(cells, row);
        }
        return value;
    }

    /** For a column that has a lead clock. Both times are as {@link #read} gives them. */
    void encodeFromLead(double lead, double own, EncodedRows rows) {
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

    /** For an automatic number that has no cell of its own. */
    void encodeValue(double value, EncodedRows rows) {
        rows.addNumber(scale(value));
        if (column.embedding() instanceof Column.Embedding.ByValue byValue) {
            rows.addBag(WholeIds.hash((long) (byValue.clamped() ? Math.clamp(value, min, max) : value)));
        } else if (column.embedding() instanceof Column.Embedding.Buckets) {
            rows.addBag(bucketOf(value));
        }
    }

    private void requireMissing(Cells cells, int row) {
        if (!cells.isMissingNumber(row)) {
            String form = CellText.isLocalNumber(cells.string(row))
                    ? " Write numbers like 1234.5, or set data.decimal-mark for a CSV file."
                    : "";
            throw BadCellException.ofSingle(
                    cells,
                    row,
                    "is not a number." + form + " To read the column as text, train with " + key("kind")
                            + " = category.");
        }
    }

    private float scale(double value) {
        double held = value < min ? min : value > max ? max : value;
        double scaled = ((column.log1p() ? log1p(held) : held) - column.mean()) / column.deviation();
        return (float)
                (Math.abs(scaled) > AUTO_LIMIT && column.transform() == Transform.AUTO
                        ? Math.copySign(AUTO_LIMIT, scaled)
                        : scaled);
    }

    /** The bucket, unless the column is embedded by value. Such a column has no bounds to search, and its range ends at whole numbers. */
    private long idOf(double value, int bucket, Cells cells, int row) {
        if (!(column.embedding() instanceof Column.Embedding.ByValue embedding)) {
            return bucket;
        }
        return embedding.clamped() && (value < min || value > max)
                ? WholeIds.hash((long) (value < min ? min : max))
                : cells.id(row);
    }

    private int bucketOf(double value) {
        int below = 0;
        for (int step = (bounds.length + 1) / 2; step > 0; step /= 2) {
            below = searchOn(value, below, step);
        }
        return below;
    }

    /** All values take each step together, so that no step waits for the one before. */
    private void findBuckets(double[] values, int count, int[] buckets) {
        Arrays.fill(buckets, 0, count, 0);
        for (int step = (bounds.length + 1) / 2; step > 0; step /= 2) {
            for (int row = 0; row < count; row++) {
                buckets[row] = searchOn(values[row], buckets[row], step);
            }
        }
    }

    /** A step of a binary search. It goes by the sign of a difference, since a branch would be mispredicted half the time. */
    private int searchOn(double value, int below, int step) {
        return below + (step & (int) (~Double.doubleToRawLongBits(value - bounds[below + step - 1]) >> 63));
    }

    private String key(String name) {
        return Wording.key("data", "features", column.name(), name);
    }
}
