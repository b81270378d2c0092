package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;

/** Which rows of a whole table the steps use, by the frequencies of its ids. */
record RowUse(TableSpec table, TableLoad load, int batchSize) {
    /** A run's rate leaves out this share of its steps. */
    private static final double WARM_UP = 0.2;

    double ids() {
        return batchSize * load.idsPerExample();
    }

    /** The distinct rows of a step. */
    double rows() {
        return rowsIn(ids());
    }

    /** Those of a step that no earlier step has used. */
    double newRows() {
        double draws = load.frequencies().draws();
        return inAStep(rowsIn(draws) - rowsIn(WARM_UP * draws));
    }

    /**
     * Those of a step that a cache of so many rows lacks, the new ones included. It holds the rows of the latest
     * draws, and the scratch pad at least those of the step before.
     */
    double misses(double cacheRows) {
        double draws = load.frequencies().draws();
        double held = drawsHeldBy(cacheRows);
        double untilFull = Math.clamp(held, WARM_UP * draws, draws);
        return Math.min(rows(), inAStep(rowsIn(untilFull) - rowsIn(WARM_UP * draws)) + evictions(cacheRows));
    }

    /** The rows that a step pushes out of such a cache. */
    double evictions(double cacheRows) {
        double draws = load.frequencies().draws();
        double held = drawsHeldBy(cacheRows);
        if (held >= draws) {
            return 0;
        }
        double end = Math.min(draws, held + Math.max(1, ids()));
        double missChance = (rowsIn(end) - rowsIn(held)) / (end - held);
        return Math.min(rows(), inAStep(missChance * (draws - Math.max(held, WARM_UP * draws))));
    }

    /** The share of the ids that falls on this share of the rows, if those have more than their due of the common ones. */
    double idShareOf(double rowShare) {
        return Math.min(
                1,
                rowShare
                        + Math.sqrt(
                                rowShare * (1 - rowShare) * load.frequencies().repeatChance()));
    }

    /** Hashed ids share rows. */
    private double rowsIn(double draws) {
        double distinct = load.frequencies().distinctIn(draws);
        double rows = (double) table.rows();
        return table.ids() == IdMapping.HASH ? -rows * StrictMath.expm1(-distinct / rows) : Math.min(rows, distinct);
    }

    private double drawsHeldBy(double cacheRows) {
        double rows = (double) table.rows();
        if (cacheRows >= rows) {
            return load.frequencies().draws();
        }
        double distinct = table.ids() == IdMapping.HASH ? -rows * StrictMath.log1p(-cacheRows / rows) : cacheRows;
        return Math.max(ids(), load.frequencies().drawsFor(distinct));
    }

    /** One step's part of what happens in a pass, after its warm-up. */
    private double inAStep(double inAPass) {
        return inAPass * Math.min(1, ids() / ((1 - WARM_UP) * load.frequencies().draws()));
    }
}
