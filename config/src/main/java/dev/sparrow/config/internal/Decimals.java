package dev.sparrow.config.internal;

import java.math.BigDecimal;

/** The shortest digits that read back as the same number. They have no exponent, since {@code sort -n} takes 8.6E-4 for 8.6. */
public final class Decimals {
    private Decimals() {}

    public static String ofFloat(float value) {
        return withoutExponent(Float.toString(value));
    }

    public static String ofDouble(double value) {
        return withoutExponent(Double.toString(value));
    }

    private static String withoutExponent(String text) {
        return text.indexOf('E') < 0
                ? text
                : new BigDecimal(text).stripTrailingZeros().toPlainString();
    }
}
