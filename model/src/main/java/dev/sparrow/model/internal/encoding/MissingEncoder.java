package dev.sparrow.model.internal.encoding;

/**
 * Gives 1 for a missing cell, and else 0. It is called straight after the other encoders of its column.
 *
 * @param ofBag whether the column is missing just when its bag is empty; otherwise it is a number
 */
record MissingEncoder(String column, boolean ofBag) implements ColumnEncoder {
    @Override
    public void encode(byte[] text, int from, int to, EncodedRows rows) {
        boolean missing = ofBag ? rows.lastBagIsEmpty() : CellText.isMissingNumber(text, from, to);
        rows.addNumber(missing ? 1 : 0);
    }
}
