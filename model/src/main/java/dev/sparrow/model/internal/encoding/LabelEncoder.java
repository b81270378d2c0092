package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Label;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Takes the label's two values and no other, since a third is more likely a fault than a negative. */
final class LabelEncoder implements ColumnEncoder {
    private final Label label;
    private final byte[] positive;
    private final byte[] negative;

    LabelEncoder(Label label) {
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
            rows.setLabel(0);
        } else if (matches(positive, text, from, to)) {
            rows.setLabel(1);
        } else {
            String value = CellText.label(text, from, to);
            if (!value.equals(label.positive()) && !value.equals(label.negative())) {
                throw new BadCellException(
                        text,
                        from,
                        to,
                        "is not a label. The labels are " + Wording.quote(label.positive()) + " and "
                                + Wording.quote(label.negative()) + ".");
            }
            rows.setLabel(value.equals(label.positive()) ? 1 : 0);
        }
    }

    private static boolean matches(byte[] value, byte[] text, int from, int to) {
        return Arrays.equals(value, 0, value.length, text, from, to);
    }
}
