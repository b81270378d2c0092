package dev.sparrow.config.internal;

import dev.sparrow.config.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** The settings of a table, whose row count may still have to come from the data. */
public record TableSettings(
        OptionalLong rows,
        int dim,
        boolean dimIsAuto,
        IdMapping ids,
        Precision precision,
        Optional<Optimizer> optimizer,
        Optional<Float> learningRate,
        float initRange,
        float weightDecay,
        OptionalInt buckets,
        Eviction eviction,
        Retention retention,
        Constraints constraints) {
    /** A rate for each cell learns better than one for each row, but doubles the table. */
    private static final long MOST_CELLS_FOR_ADAGRAD = 1 << 24;

    private static final int USUAL_DIM = 16;
    private static final float USUAL_RATE = 0.02f;
    private static final int MOST_AUTO_BUCKETS = 256;

    /** Ids fall unevenly into smaller buckets, and one of them would fill up early. */
    private static final int SMALLEST_AUTO_BUCKET = 256;

    private static final int EXACT_BUCKETS = 4096;

    static TableSettings read(Section table) {
        table.requireFlat();
        table.allowing(Defaults.keysOf("tables.default"));
        return new TableSettings(
                table.wholeOrAuto("rows", 1, TableSpec.MAX_ROWS),
                table.integerOrAuto("dim", 1, TableSpec.MAX_DIM).orElse(USUAL_DIM),
                table.isAuto("dim"),
                table.choice("ids", IdMapping.class),
                table.choice("precision", Precision.class),
                table.choiceOrAuto("optimizer", Optimizer.class),
                table.isAuto("learning-rate") ? Optional.empty() : Optional.of(table.nonNegative("learning-rate")),
                table.nonNegative("init-range"),
                table.nonNegative("weight-decay"),
                table.integerOrAuto("buckets", 1, TableSpec.MAX_BUCKETS),
                table.choice("eviction", Eviction.class),
                Retention.read(table),
                Constraints.read(table));
    }

    /** The length of the vectors that interact. Where the tables differ, this one's holds. */
    public int dimAmong(List<TableSpec> tables) {
        return tables.stream().map(TableSpec::dim).distinct().count() == 1
                ? tables.getFirst().dim()
                : dim;
    }

    /** For a table that a log is about to size. */
    public void requireSizeIfIdentity(String name) {
        if (ids == IdMapping.IDENTITY && rows.isEmpty()) {
            throw new BadInputException("An identity table needs a row for each id. Set "
                    + Wording.key("tables", name, "rows") + " to the largest id plus one.");
        }
    }

    /** The table as it is set. If its rows are not, it has the estimated ones, rounded up to whole buckets. In an exact table they only choose the optimizer. */
    public TableSpec toSpec(String name, LongSupplier estimatedRows) {
        if (ids == IdMapping.EXACT) {
            return toSpec(
                    name,
                    TableSpec.EXACT_ROWS,
                    ids,
                    EXACT_BUCKETS,
                    optimizerFor(rows.orElseGet(estimatedRows)),
                    retention);
        }
        long unit = buckets.orElse(1);
        long count = rows.orElseGet(() -> Math.ceilDiv(estimatedRows.getAsLong(), unit) * unit);
        return toSpec(
                name,
                count,
                ids,
                buckets.orElse(ids == IdMapping.ZCH ? autoBuckets(count) : 0),
                optimizerFor(count),
                retention);
    }

    /** The table of a number, whose encoding decides its rows and ids. */
    public TableSpec toSpec(String name, long rows, IdMapping ids) {
        return toSpec(name, rows, ids, 0, optimizerFor(rows), Retention.EVERY_ID);
    }

    /** A table with the rows, ids and retention of another, and with these settings for the rest. The estimate is as above. */
    public TableSpec toSpec(TableSpec sized, LongSupplier estimatedRows) {
        TableSpec table = toSpec(
                sized.name(),
                sized.rows(),
                sized.ids(),
                sized.buckets(),
                optimizerFor(sized.isExact() ? rows.orElseGet(estimatedRows) : sized.rows()),
                sized.retention());
        return sized.caseless() ? table.withoutCase() : table;
    }

    private Optimizer optimizerFor(long count) {
        return optimizer.orElse(count * dim <= MOST_CELLS_FOR_ADAGRAD ? Optimizer.ADAGRAD : Optimizer.ROWWISE_ADAGRAD);
    }

    private TableSpec toSpec(String name, long rows, IdMapping ids, int buckets, Optimizer chosen, Retention kept) {
        return new TableSpec(
                name,
                rows,
                dim,
                ids,
                chosen,
                learningRate.orElse(USUAL_RATE),
                initRange,
                weightDecay,
                buckets,
                eviction,
                false,
                precision,
                kept);
    }

    private static int autoBuckets(long rows) {
        int buckets = Math.clamp(rows / SMALLEST_AUTO_BUCKET, 1, MOST_AUTO_BUCKETS);
        while (rows % buckets != 0) {
            buckets--;
        }
        return buckets;
    }
}
