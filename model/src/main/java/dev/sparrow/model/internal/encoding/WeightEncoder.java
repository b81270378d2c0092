package dev.sparrow.model.internal.encoding;

/** Gives a row its weight. A missing weight is an error, since neither 0 nor 1 is a safe guess. */
public record WeightEncoder(String column) implements ColumnEncoder {
    private static final double HEAVIEST = 1e12;

    @Override
    public void encode(Cells cells, int row, EncodedRows rows) {
        double weight = cells.number(row);
        if (!(weight >= 0 && weight <= HEAVIEST)) {
            throw BadCellException.ofSingle(cells, row, "is not a weight, which is a number from 0 to 1e12.");
        }
        // Adding zero turns -0.0, which marks a missing label, into 0.0.
        rows.weigh((float) weight + 0f);
    }
}
