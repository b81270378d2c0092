package dev.sparrow.config.internal;

/**
 * How a row lies in its record, in memory, in the caches, in the store and in files: its weights, zeros up to a multiple of
 * four bytes, each part of its optimizer state, and in an exact table its usage. Nothing else works out a record's size or offsets.
 *
 * <p>State is float32 at any precision. Squared gradients are far below float16's least value, and a sum of them in bfloat16
 * would soon be too coarse to take in one more.
 *
 * @param columns the weights of a row, or those that a column-wise shard has of it
 * @param hasUsage whether it ends in two ints: the id's uses, and the turn of the last one
 */
public record RowFormat(Precision precision, Optimizer optimizer, int columns, boolean hasUsage) {
    /** Records start on a word, and are moved by words. */
    public static final int WORD_BYTES = 4;

    public RowFormat(Precision precision, Optimizer optimizer, int columns) {
        this(precision, optimizer, columns, false);
    }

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

    public int usesOffset() {
        return Math.addExact(weightBytes(), Math.multiplyExact(stateFloats(), Float.BYTES));
    }

    public int stampOffset() {
        return usesOffset() + Integer.BYTES;
    }

    public int recordBytes() {
        return hasUsage ? stampOffset() + Integer.BYTES : usesOffset();
    }

    public int recordWords() {
        return recordBytes() / WORD_BYTES;
    }

    public RowFormat withColumns(int count) {
        return new RowFormat(precision, optimizer, count, hasUsage);
    }

    public RowFormat withPrecision(Precision other) {
        return new RowFormat(other, optimizer, columns, hasUsage);
    }
}
