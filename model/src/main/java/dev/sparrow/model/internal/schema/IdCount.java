package dev.sparrow.model.internal.schema;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;

/**
 * How many distinct ids a table's input held, closely estimated.
 *
 * @param isLowerBound whether several runs trained the table, of whose ids this counts only the largest set
 */
public record IdCount(long ids, boolean isLowerBound) {
    /** The share of the ids that are expected to have no row to themselves. */
    public double sharedFraction(TableSpec table) {
        if (ids < 2) {
            return 0;
        }
        return switch (table.ids()) {
            case IDENTITY, EXACT -> 0;
            case ZCH -> Math.max(0, 1 - (double) table.rows() / (double) ids);
            case HASH -> -Math.expm1((double) (ids - 1) * Math.log1p(-1.0 / (double) table.rows()));
        };
    }

    /** Raises a lower bound to the count that it takes to write so many of the table's rows. */
    public IdCount given(TableSpec table, long writtenRows) {
        if (!isLowerBound || writtenRows >= table.rows()) {
            return this;
        }
        double rows = (double) table.rows();
        long needed = table.ids() == IdMapping.HASH
                ? Math.round(-rows * Math.log1p((double) -writtenRows / rows))
                : writtenRows;
        return new IdCount(Math.max(ids, needed), true);
    }

    public String describe(TableSpec table) {
        String count = (isLowerBound ? "at least " : "") + Wording.count(ids, "id");
        return table.ids() == IdMapping.IDENTITY || table.isExact() || ids < 2
                ? count
                : Wording.format("%s, of which %.1f%% share a row", count, 100 * sharedFraction(table));
    }
}
