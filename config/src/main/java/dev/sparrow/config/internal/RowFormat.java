package dev.sparrow.config.internal;

/**
 * How a row lies in its record, in memory, in the caches, in the store and in files: its weights, zeros up to a multiple of
 * four bytes, and then each part of its optimizer state. Nothing else works out a record's size or offsets.
 *
 * <p>State is float32 at any precision. Squared gradients are far below float16's least value, and a sum of them in bfloat16
 * would soon be too coarse to take in one more.
 *
 * @param columns the weights of a row, or those that a column-wise shard has of it
 */
public record RowFormat(Precision precision, Optimizer optimizer, int columns) {
    /** Records start on a word, and are moved by words. */
    public static final int WORD_BYTES = 4;

    /** The weights with their padding. */
    public int weightBytes() {
        return (Math.multiplyExact(columns, precision.bytes()) + WORD_BYTES - 1) & -WORD_BYTES;
    }

    public int stateParts() {
        return optimizer.stateNames().size();
    }

    /** The floats in each part of the state. */
    public int stateWidth() {
        return optimizer.hasRowState() ? 1 : columns;
    }

    /** The floats in all parts of the state, which lie back to back. */
    public int stateFloats() {
        return Math.multiplyExact(stateParts(), stateWidth());
    }

    /** The bytes before a part of the state. */
    public int stateOffset(int part) {
        return weightBytes() + part * stateWidth() * Float.BYTES;
    }

    public int recordBytes() {
        return Math.addExact(weightBytes(), Math.multiplyExact(stateFloats(), Float.BYTES));
    }

    public int recordWords() {
        return recordBytes() / WORD_BYTES;
    }

    public RowFormat withColumns(int count) {
        return new RowFormat(precision, optimizer, count);
    }

    public RowFormat withPrecision(Precision other) {
        return new RowFormat(other, optimizer, columns);
    }
}
