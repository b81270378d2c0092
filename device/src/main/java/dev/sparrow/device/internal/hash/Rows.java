package dev.sparrow.device.internal.hash;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;

/** Where an id belongs in a table. These rules are part of the saved format. */
public final class Rows {
    /** How many rows an id of a collision-free table tries. At half load, hardly one id in 10^10 needs more. */
    private static final int MAX_PROBES = 128;

    private static final int EXACT_BITS = Long.numberOfTrailingZeros(TableSpec.EXACT_ROWS);
    private static final long EXACT_MASK = TableSpec.EXACT_ROWS - 1;
    private static final long FIRST_FACTOR = 0xbf58476d1ce4e5b9L;
    private static final long SECOND_FACTOR = 0x94d049bb133111ebL;
    private static final long FIRST_INVERSE = 0x96de1b173f119089L;
    private static final long SECOND_INVERSE = 0x319642b2d24d8ec3L;

    private Rows() {}

    /** The id's row; in a collision-free table, the first that it tries. */
    public static long home(TableSpec table, long id) {
        if (table.isExact()) {
            return exactRow(id);
        }
        if (table.ids() != IdMapping.IDENTITY) {
            return Hashes.rowOf(id, table.rows());
        }
        if (id < 0 || id >= table.rows()) {
            throw outside(table, id);
        }
        return id;
    }

    public static BadInputException outside(TableSpec table, long id) {
        return new BadInputException("Id " + id + " is outside the identity table " + Wording.quote(table.name())
                + ", which has " + Wording.count(table.rows()) + " rows.");
    }

    /** Ids from 0 to 2^62 - 1 map one to one. The two upper bits of any other are folded into the rest. */
    public static long exactRow(long id) {
        return scramble((id + (id >>> EXACT_BITS) * Hashes.GOLDEN_GAMMA) & EXACT_MASK, FIRST_FACTOR, SECOND_FACTOR);
    }

    /** The id below 2^62 that has this row of an exact table. */
    public static long idOfExact(long row) {
        return scramble(row, SECOND_INVERSE, FIRST_INVERSE);
    }

    public static int probes(TableSpec table) {
        return (int) Math.min(MAX_PROBES, table.bucketRows());
    }

    /** The row that an id tries after this one: the next in the same bucket, round and round. */
    public static long after(long row, long bucketRows) {
        return (row + 1) % bucketRows == 0 ? row + 1 - bucketRows : row + 1;
    }

    /** A shift by half of the bits undoes itself, and an odd factor has an inverse. */
    private static long scramble(long value, long first, long second) {
        int half = EXACT_BITS / 2;
        long bits = ((value ^ (value >>> half)) * first) & EXACT_MASK;
        bits = ((bits ^ (bits >>> half)) * second) & EXACT_MASK;
        return bits ^ (bits >>> half);
    }
}
