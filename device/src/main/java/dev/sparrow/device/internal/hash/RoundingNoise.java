package dev.sparrow.device.internal.hash;

import dev.sparrow.config.internal.TableSpec;

/**
 * What decides how each cell of one table is rounded in one update: a function of (seed, name, update, row, column).
 *
 * <p>A row is hashed once, to a start and a step, and its columns count on from there. The upper bits of such a count are uniform, and
 * independent between any two columns, for one addition a cell.
 */
public record RoundingNoise(long key) {
    public static RoundingNoise of(long seed, TableSpec table, long update) {
        return new RoundingNoise(Hashes.at(tableKey(seed, table), update));
    }

    /** The complement keeps the noise apart from the hashes of the first values. */
    public static long tableKey(long seed, TableSpec table) {
        return ~InitialValues.of(seed, table).key();
    }

    public long ofRow(long row) {
        return Hashes.at(key, row);
    }

    public static int at(long rowNoise, int column) {
        return (int) rowNoise + column * step(rowNoise);
    }

    /** From one column's noise to the next one's. */
    public static int step(long rowNoise) {
        return (int) (rowNoise >>> Integer.SIZE);
    }
}
