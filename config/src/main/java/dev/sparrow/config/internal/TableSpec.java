package dev.sparrow.config.internal;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;

/**
 * An embedding table with nothing left to infer.
 *
 * @param initRange a cell starts between minus and plus this value
 * @param buckets the equal runs of rows that no plan splits, or 0 if it may split anywhere
 * @param caseless whether the name's letter case plays no part in the first values and the digest
 */
@JsonNaming(KebabCaseStrategy.class)
public record TableSpec(
        String name,
        @Within(min = 1, max = EXACT_ROWS) long rows,
        @Within(min = 1, max = MAX_DIM) int dim,
        IdMapping ids,
        Optimizer optimizer,
        @Within float learningRate,
        @Within float initRange,
        @Within float weightDecay,
        @Within(max = MAX_BUCKETS) int buckets,
        Eviction eviction,
        @IfAbsent("false") boolean caseless,
        @IfAbsent("\"float32\"") Precision precision,
        @IfAbsent("{\"min-count\": 1, \"expire-after\": 0}") Retention retention) {
    public static final long MAX_ROWS = 1L << 44;
    private static final int FEWEST_PLACED_ROWS = 1 << 16;

    /** The rows of an exact table are as many as its ids can be. Only those that are used take room. */
    public static final long EXACT_ROWS = 1L << 62;

    public static final int MAX_DIM = 4096;
    public static final int MAX_BUCKETS = 1 << 24;

    public TableSpec {
        if (ids == IdMapping.EXACT ? rows != EXACT_ROWS : rows > MAX_ROWS) {
            throw new InvalidFieldException(
                    "rows", ids == IdMapping.EXACT ? EXACT_ROWS + " in an exact table" : "from 1 to " + MAX_ROWS);
        }
        if (ids != IdMapping.EXACT && !retention.keepsEveryId()) {
            throw new BadInputException("The table " + Wording.quote(name)
                    + " has a min-count or an expire-after, which need a row for each id. Set "
                    + Wording.key("tables", name, "ids") + " = exact.");
        }
        if (initRange > precision.largest()) {
            throw new BadInputException("The table " + Wording.quote(name) + " would start with values that "
                    + Wording.spelling(precision) + " cannot hold. Lower " + Wording.key("tables", name, "init-range")
                    + ", or change " + Wording.key("tables", name, "precision") + ".");
        }
        if (buckets > 0 && rows % buckets != 0) {
            long below = rows - rows % buckets;
            throw new BadInputException("The table " + Wording.quote(name) + " has " + Wording.count(rows, "row")
                    + ", which do not divide by its " + Wording.count(buckets) + " buckets. Set "
                    + Wording.key("tables", name, "rows") + " to " + (below > 0 ? below + " or " : "")
                    + (below + buckets)
                    + ", or change " + Wording.key("tables", name, "buckets") + ".");
        }
    }

    /** A float32 table with no weight decay and no buckets. */
    public TableSpec(
            String name, long rows, int dim, IdMapping ids, Optimizer optimizer, float learningRate, float initRange) {
        this(
                name,
                rows,
                dim,
                ids,
                optimizer,
                learningRate,
                initRange,
                0,
                0,
                Eviction.LEAST_RECENT,
                false,
                Precision.FLOAT32,
                Retention.EVERY_ID);
    }

    /** That of a whole row. */
    public RowFormat format() {
        return new RowFormat(precision, optimizer, dim, isExact());
    }

    public boolean isExact() {
        return ids == IdMapping.EXACT;
    }

    /** Whether an id map deals out its rows. */
    public boolean isCollisionFree() {
        return ids == IdMapping.ZCH;
    }

    /** The rows within which an id looks for one of its own. */
    public long bucketRows() {
        return rows / Math.max(1, buckets);
    }

    /** The size of the index by which a CPU lays so many of its rows out in the order of their first use; 0 if it does not. */
    public long placeBytes(long shardRows) {
        boolean pays = ids == IdMapping.HASH && shardRows >= FEWEST_PLACED_ROWS && shardRows < Integer.MAX_VALUE;
        return pays ? (shardRows + 1) * Integer.BYTES : 0;
    }

    public TableSpec withRates(float learning, float decay) {
        return new TableSpec(
                name, rows, dim, ids, optimizer, learning, initRange, decay, buckets, eviction, caseless, precision,
                retention);
    }

    public TableSpec withShape(int otherDim, Optimizer other) {
        return new TableSpec(
                name,
                rows,
                otherDim,
                ids,
                other,
                learningRate,
                initRange,
                weightDecay,
                buckets,
                eviction,
                caseless,
                precision,
                retention);
    }

    public TableSpec withoutState() {
        return new TableSpec(
                name,
                rows,
                dim,
                ids,
                Optimizer.SGD,
                0,
                initRange,
                0,
                buckets,
                eviction,
                caseless,
                precision,
                retention);
    }

    public TableSpec withoutCase() {
        return new TableSpec(
                name,
                rows,
                dim,
                ids,
                optimizer,
                learningRate,
                initRange,
                weightDecay,
                buckets,
                eviction,
                true,
                precision,
                retention);
    }

    public TableSpec withPrecision(Precision other) {
        return new TableSpec(
                name,
                rows,
                dim,
                ids,
                optimizer,
                learningRate,
                initRange,
                weightDecay,
                buckets,
                eviction,
                caseless,
                other,
                retention);
    }

    public TableSpec withRetention(Retention other) {
        return new TableSpec(
                name,
                rows,
                dim,
                ids,
                optimizer,
                learningRate,
                initRange,
                weightDecay,
                buckets,
                eviction,
                caseless,
                precision,
                other);
    }

    /** The name that the first values and the digest are hashed from. */
    public String hashedName() {
        return caseless ? Names.fold(name) : name;
    }
}
