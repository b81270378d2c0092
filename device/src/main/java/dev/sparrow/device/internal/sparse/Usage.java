package dev.sparrow.device.internal.sparse;

import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.memory.Memory;

/**
 * The two ints that end a record of an exact table. The first counts the id's uses until it is admitted, and the second is the turn
 * of its last use. Only an admitted id has weights. Keeping them in the record lets them travel through every tier and file.
 */
public final class Usage {
    /** In the place of the count. */
    public static final int ADMITTED = -1;

    private Usage() {}

    public static int uses(RowFormat format, long record) {
        return Memory.intAt(record + format.usesOffset(), 0);
    }

    public static int stamp(RowFormat format, long record) {
        return Memory.intAt(record + format.stampOffset(), 0);
    }

    public static void set(RowFormat format, long record, int uses, int stamp) {
        Memory.setInt(record + format.usesOffset(), 0, uses);
        Memory.setInt(record + format.stampOffset(), 0, stamp);
    }

    /** Whether the record, of any table, holds weights. */
    public static boolean hasWeights(RowFormat format, long record) {
        return !format.hasUsage() || uses(format, record) == ADMITTED;
    }

    /** Whether the record, of any table, still means something once this turn is over. */
    public static boolean isAlive(Retention retention, RowFormat format, long record, long turn) {
        return !format.hasUsage() || (uses(format, record) != 0 && !retention.hasExpired(stamp(format, record), turn));
    }
}
