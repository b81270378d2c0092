package dev.sparrow.model.internal.encoding;

/** Gives 1 for a missing cell, and else 0. It is called straight after {@code previous}, which encodes the same cell. */
record MissingEncoder(ColumnEncoder previous) implements ColumnEncoder {
    @Override
    public String column() {
        return previous.column();
    }

    @Override
    public void encode(Cells cells, int row, EncodedRows rows) {
        boolean missing = previous instanceof NumberEncoder
                ? cells.isMissingNumber(row)
                : previous instanceof VectorEncoder ? rows.lastVectorIsMissing() : rows.lastBagIsEmpty();
        rows.addNumber(missing ? 1 : 0);
    }

    /** A cell is usual if it was for the encoder before. */
    void encodeUsual(Cells cells, int[] places, int count, UsualCells usual, int encoder) {
        for (int row = 0; row < count; row++) {
            int before = usual.parts(usual.indexOf(row, encoder - 1));
            boolean missing =
                    previous instanceof NumberEncoder ? cells.isEmpty(places[row]) : (before & UsualCells.ID) == 0;
            usual.set(row, encoder, before == 0 ? 0 : UsualCells.NUMBER, missing ? 1 : 0, 0);
        }
    }
}
