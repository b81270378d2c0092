package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Label;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Takes the label's two values and no other, since a third is more likely a fault than a negative. */
final class LabelEncoder implements ColumnEncoder {
    private final Label label;
    private final float negativeTarget;
    private final byte[] positive;
    private final byte[] negative;

    LabelEncoder(Label label, float negativeWeight) {
        negativeTarget = -negativeWeight;
        this.label = label;
        positive = label.positive().getBytes(StandardCharsets.UTF_8);
        negative = label.negative().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public String column() {
        return label.column();
    }

    @Override
    public void encode(byte[] text, int from, int to, EncodedRows rows) {
        if (matches(negative, text, from, to)) {
            rows.setLabel(negativeTarget);
        } else if (matches(positive, text, from, to)) {
            rows.setLabel(1);
        } else {
            String value = CellText.label(text, from, to);
            boolean isPositive = label.isPositive(value);
            if (!isPositive && !label.isNegative(value)) {
                throw new BadCellException(
                        text,
                        from,
                        to,
                        "is not a label. The labels are " + Wording.quote(label.positive()) + " and "
                                + Wording.quote(label.negative()) + ".");
            }
            rows.setLabel(isPositive ? 1 : negativeTarget);
        }
    }

    private static boolean matches(byte[] value, byte[] text, int from, int to) {
        return Arrays.equals(value, 0, value.length, text, from, to);
    }
}
