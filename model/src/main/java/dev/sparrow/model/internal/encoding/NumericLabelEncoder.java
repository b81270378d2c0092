package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Label;

/** Takes a label that is a number, in its own unit. */
record NumericLabelEncoder(Label.Numeric label, int index, boolean mayBeMissing) implements ColumnEncoder {
    private static final double LARGEST = 1e30;

    @Override
    public String column() {
        return label.column();
    }

    @Override
    public void encode(Cells cells, int row, EncodedRows rows) {
        double value = cells.number(row);
        if (Double.isNaN(value) && cells.isMissingNumber(row)) {
            if (!mayBeMissing) {
                throw cells.isEmpty(row)
                        ? BadCellException.missingLabel()
                        : new BadCellException(cells.string(row), "is a missing label. Every example needs one.");
            }
            rows.setLabelMissing(index);
        } else if (!(Math.abs(value) <= LARGEST)) {
            throw BadCellException.ofSingle(cells, row, "is not a label, which here is a number from -1e30 to 1e30.");
        } else if (value < 0 && label.loss() == LossKind.POISSON) {
            throw new BadCellException(
                    cells.string(row),
                    "is below 0, which a Poisson loss cannot take. Set "
                            + Wording.key("data", "labels", label.column(), "loss") + " = squared.");
        } else {
            rows.setLabel(index, (float) value);
        }
    }
}
