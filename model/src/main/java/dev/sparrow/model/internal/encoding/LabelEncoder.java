package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Label;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** Takes the label's two values and no other, since a third is more likely a fault than a negative. */
final class LabelEncoder implements ColumnEncoder {
    private static final Map<String, Boolean> TRUTHS =
            Map.of("1", true, "true", true, "yes", true, "0", false, "false", false, "no", false);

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
            boolean isPositive = value.equals(label.positive()) || means(value, label.positive(), label.negative());
            if (!isPositive && !value.equals(label.negative()) && !means(value, label.negative(), label.positive())) {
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

    /** One format writes 1 and 0 where another writes true and false. */
    private static boolean means(String value, String meant, String opposite) {
        Boolean truth = TRUTHS.get(value);
        return truth != null
                && truth.equals(TRUTHS.get(meant))
                && Boolean.valueOf(!truth).equals(TRUTHS.get(opposite));
    }

    private static boolean matches(byte[] value, byte[] text, int from, int to) {
        return Arrays.equals(value, 0, value.length, text, from, to);
    }
}
