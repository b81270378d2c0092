package dev.sparrow.device.internal.sparse;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Halves;
import dev.sparrow.device.internal.memory.Memory;

/** Reads and writes single records in host memory, on their way to or from a file. */
public final class Records {
    private Records() {}

    public static float weight(RowFormat format, long record, int column) {
        return format.precision().isHalf()
                ? Halves.toFloat(format.precision(), Memory.shortAt(record, column))
                : Memory.floatAt(record, column);
    }

    /** Whether its weights and its state are. */
    public static boolean isFinite(RowFormat format, long record) {
        boolean finite = true;
        for (int column = 0; column < format.columns(); column++) {
            finite &= Float.isFinite(weight(format, record, column));
        }
        long state = record + format.stateOffset(0);
        for (int i = 0, count = format.stateFloats(); i < count; i++) {
            finite &= Float.isFinite(Memory.floatAt(state, i));
        }
        return finite;
    }

    /** Writes the weights as floats, which hold them exactly. */
    public static void readWeights(RowFormat format, long record, long floats) {
        for (int column = 0; column < format.columns(); column++) {
            Memory.setFloat(floats, column, weight(format, record, column));
        }
    }

    /**
     * Copies the columns that two slices of a table share, from a record of one to a record of the other. Weights become the
     * nearest that the target's precision holds. State is copied if both have the same optimizer.
     */
    public static void copy(long row, TableSlice source, long record, TableSlice target, long targetRecord) {
        RowFormat from = source.format();
        RowFormat to = target.format();
        if (from.equals(to) && source.columnOffset() == target.columnOffset()) {
            Memory.copy(record, targetRecord, from.recordBytes());
            return;
        }
        int count = source.sharedColumns(target);
        if (count == 0) {
            return;
        }
        if (from.hasUsage()) {
            Usage.set(to, targetRecord, Usage.uses(from, record), Usage.stamp(from, record));
        }
        int first = Math.max(source.columnOffset(), target.columnOffset());
        int fromColumn = first - source.columnOffset();
        int toColumn = first - target.columnOffset();
        int bytes = to.precision().bytes();
        if (from.precision() == to.precision()) {
            Memory.copy(
                    record + (long) fromColumn * bytes, targetRecord + (long) toColumn * bytes, (long) count * bytes);
        } else {
            for (int i = 0; i < count; i++) {
                setWeight(target.table(), row, targetRecord, toColumn + i, weight(from, record, fromColumn + i));
            }
        }
        // Files are the same from run to run only if the padding is.
        if (to.columns() * bytes < to.weightBytes()) {
            Memory.setShort(targetRecord, to.columns(), (short) 0);
        }
        // State for a whole row is never cut into columns, so there both of the first columns are 0.
        for (int part = 0; from.optimizer() == to.optimizer() && part < to.stateParts(); part++) {
            Memory.copy(
                    record + from.stateOffset(part) + (long) fromColumn * Float.BYTES,
                    targetRecord + to.stateOffset(part) + (long) toColumn * Float.BYTES,
                    (long) Math.min(count, to.stateWidth()) * Float.BYTES);
        }
    }

    private static void setWeight(TableSpec table, long row, long record, int column, float value) {
        Precision precision = table.precision();
        if (Math.abs(value) > precision.largest()) {
            throw new BadInputException(
                    "Row " + row + " of the table " + Wording.quote(table.name()) + " holds " + value
                            + ", which is too large for " + Wording.spelling(precision) + ". Set "
                            + Wording.key("tables", table.name(), "precision") + " = float32.");
        }
        if (precision.isHalf()) {
            Memory.setShort(record, column, Halves.nearest(precision, value));
        } else {
            Memory.setFloat(record, column, value);
        }
    }
}
