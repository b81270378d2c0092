package dev.sparrow.device.internal.hash;

import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Halves;
import dev.sparrow.device.internal.memory.Memory;

/**
 * The first value of every cell of one tensor: uniform within a range, and a function of (seed, name, row, column). It is the
 * nearest that the precision holds.
 */
public record InitialValues(long key, float range, Precision precision) {
    public static InitialValues of(long seed, String name, float range) {
        return new InitialValues(Hashes.at(Hashes.text(name), seed), range, Precision.FLOAT32);
    }

    public static InitialValues of(long seed, TableSpec table) {
        return new InitialValues(
                Hashes.at(Hashes.text(table.hashedName()), seed), table.initRange(), table.precision());
    }

    /** Writes them as floats. */
    public void fill(long row, int firstColumn, int columns, long address) {
        long state = Hashes.stateAt(Hashes.at(key, row), firstColumn);
        for (int column = 0; column < columns; column++, state += Hashes.GOLDEN_GAMMA) {
            Memory.setFloat(address, column, unrounded(state));
        }
        for (int column = 0; precision.isHalf() && column < columns; column++) {
            short half = Halves.nearest(precision, Memory.floatAt(address, column));
            Memory.setFloat(address, column, Halves.toFloat(precision, half));
        }
    }

    /** Writes a whole record, in which all but the weights is zero. A step may be reading the same row, so no cell ever holds another value. */
    public void fillRecord(long row, int firstColumn, RowFormat format, long record) {
        int columns = format.columns();
        for (int word = format.weightBytes() / RowFormat.WORD_BYTES, end = format.recordWords(); word < end; word++) {
            Memory.setInt(record, word, 0);
        }
        if (!precision.isHalf()) {
            fill(row, firstColumn, columns, record);
            return;
        }
        long state = Hashes.stateAt(Hashes.at(key, row), firstColumn);
        for (int column = 0; column < columns; column++, state += Hashes.GOLDEN_GAMMA) {
            Memory.setShort(record, column, Halves.nearest(precision, unrounded(state)));
        }
        if (columns % 2 == 1) {
            Memory.setShort(record, columns, (short) 0);
        }
    }

    private float unrounded(long state) {
        int signed24Bits = (int) (Hashes.upperBitsOf(state) >> 40);
        return signed24Bits * (range * 0x1p-23f);
    }
}
