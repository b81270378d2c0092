package dev.sparrow.config.internal;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** The settings of a table, whose row count may still have to come from the data. */
public record TableSettings(
        OptionalLong rows,
        int dim,
        IdMapping ids,
        Precision precision,
        Optional<Optimizer> optimizer,
        Optional<Float> learningRate,
        float initRange,
        float weightDecay,
        OptionalInt buckets,
        Eviction eviction,
        Constraints constraints) {
    /** A rate for each cell learns better than one for each row, but doubles the table. */
    private static final long MOST_CELLS_FOR_ADAGRAD = 1 << 24;

    private static final float USUAL_RATE = 0.02f;
    private static final int MOST_AUTO_BUCKETS = 256;

    /** Ids fall unevenly into smaller buckets, and one of them would fill up early. */
    private static final int SMALLEST_AUTO_BUCKET = 256;

    static TableSettings read(Section table) {
        table.requireFlat();
        table.allowing(Defaults.keysOf("tables.default"));
        return new TableSettings(
                table.wholeOrAuto("rows", 1, TableSpec.MAX_ROWS),
                table.integer("dim", 1, TableSpec.MAX_DIM),
                table.choice("ids", IdMapping.class),
                table.choice("precision", Precision.class),
                table.choiceOrAuto("optimizer", Optimizer.class),
                table.isAuto("learning-rate") ? Optional.empty() : Optional.of(table.nonNegative("learning-rate")),
                table.nonNegative("init-range"),
                table.nonNegative("weight-decay"),
                table.integerOrAuto("buckets", 1, TableSpec.MAX_BUCKETS),
                table.choice("eviction", Eviction.class),
                Constraints.read(table));
    }

    /** The length of the vectors that interact. Where the tables differ, this one's holds. */
    public int dimAmong(List<TableSpec> tables) {
        return tables.stream().map(TableSpec::dim).distinct().count() == 1
                ? tables.getFirst().dim()
                : dim;
    }

    /** The table as it is set. If its rows are not, it has the estimated ones, rounded up to whole buckets. */
    public TableSpec toSpec(String name, LongSupplier estimatedRows) {
        long unit = buckets.orElse(1);
        long count = rows.orElseGet(() -> Math.ceilDiv(estimatedRows.getAsLong(), unit) * unit);
        return toSpec(name, count, ids, buckets.orElse(ids == IdMapping.ZCH ? autoBuckets(count) : 0));
    }

    /** The table of a number, whose encoding decides its rows and ids. */
    public TableSpec toSpec(String name, long rows, IdMapping ids) {
        return toSpec(name, rows, ids, 0);
    }

    /** A table with the rows and ids of another, and with these settings for the rest. */
    public TableSpec toSpec(TableSpec sized) {
        TableSpec table = toSpec(sized.name(), sized.rows(), sized.ids(), sized.buckets());
        return sized.caseless() ? table.withoutCase() : table;
    }

    private TableSpec toSpec(String name, long rows, IdMapping ids, int buckets) {
        Optimizer chosen =
                optimizer.orElse(rows * dim <= MOST_CELLS_FOR_ADAGRAD ? Optimizer.ADAGRAD : Optimizer.ROWWISE_ADAGRAD);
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
                precision);
    }

    private static int autoBuckets(long rows) {
        int buckets = Math.clamp(rows / SMALLEST_AUTO_BUCKET, 1, MOST_AUTO_BUCKETS);
        while (rows % buckets != 0) {
            buckets--;
        }
        return buckets;
    }
}
