package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Label;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.OptionalLong;

/** Takes the label's two values and no other, since a third is more likely a fault than a negative. */
final class LabelEncoder implements ColumnEncoder {
    private final Label.Binary label;
    private final int index;
    private final boolean mayBeMissing;
    private final float negativeWeight;
    private final Written positive;
    private final Written negative;

    /** One of the two values, ready to be compared with a cell. */
    private static final class Written {
        private final byte[] text;
        private final OptionalLong whole;

        Written(String value) {
            text = value.getBytes(StandardCharsets.UTF_8);
            whole = value.matches("0|-?[1-9]\\d{0,17}") ? OptionalLong.of(Long.parseLong(value)) : OptionalLong.empty();
        }

        boolean isIn(Cells cells, int row) {
            return cells.isText(row)
                    ? Arrays.equals(text, 0, text.length, cells.text(), cells.from(row), cells.to(row))
                    : cells.kind(row) == Cells.WHOLE && whole.isPresent() && whole.getAsLong() == cells.value(row);
        }
    }

    /** The whole row weighs {@code negativeWeight} times as much if this label is negative. */
    LabelEncoder(Label.Binary label, int index, boolean mayBeMissing, float negativeWeight) {
        this.index = index;
        this.mayBeMissing = mayBeMissing;
        this.negativeWeight = negativeWeight;
        this.label = label;
        positive = new Written(label.positive());
        negative = new Written(label.negative());
    }

    @Override
    public String column() {
        return label.column();
    }

    @Override
    public void encode(Cells cells, int row, EncodedRows rows) {
        if (negative.isIn(cells, row)) {
            set(false, rows);
        } else if (positive.isIn(cells, row)) {
            set(true, rows);
        } else {
            String value = cells.label(row);
            boolean isPositive = label.isPositive(value);
            if (!isPositive && !label.isNegative(value)) {
                if (mayBeMissing && cells.isMissingNumber(row)) {
                    rows.setLabelMissing(index);
                    return;
                }
                if (cells.isEmpty(row)) {
                    throw BadCellException.missingLabel();
                }
                throw BadCellException.ofSingle(
                        cells,
                        row,
                        "is not a label. The labels are " + Wording.quote(label.positive()) + " and "
                                + Wording.quote(label.negative()) + ".");
            }
            set(isPositive, rows);
        }
    }

    private void set(boolean isPositive, EncodedRows rows) {
        rows.setLabel(index, isPositive ? 1 : 0);
        rows.weigh(isPositive ? 1 : negativeWeight);
    }
}
